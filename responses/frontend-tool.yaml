description: "Calls a tool that the UI declares, with made-up arguments: type #tool=NAME, and #minimal or #extreme for their size. #tool lists the tools."
example: "#tool"
when:
  keywords: []
  routes: [agent]
# The mock sets match.tool to the tool to call, match.unknown to a name that the UI lacks, and match.names to its tools.
steps:
  - if: { match.tool: { $exists: true } }
    then:
      - { tool: "{{match.tool}}", args: auto }
      - if: { tool.error: { $exists: true } }
        then:
          - text: "Your UI's `{{match.tool}}` failed: {{tool.error}}"
        else:
          - text: "Your UI ran `{{match.tool}}`, and it returned: {{reply | nothing}}"
    else:
      - if: { tools: [] }
        then:
          - text: Your UI declares no tools. Add one to the `tools` of its request, then send `#tool=NAME`.
        else:
          - if: { match.unknown: { $exists: true } }
            then:
              - text: "Your UI has no tool `{{match.unknown}}`. It declares {{match.names}}."
            else:
              - text: "Your UI declares {{match.names}}. Send `#tool=NAME` to call one."
