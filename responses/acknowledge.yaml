description: The short answer to a tool result or a resume that no scenario is waiting for.
example: "#acknowledge"
when:
  keywords: []
  routes: [agent]
steps:
  - if: { tool.error: { $exists: true } }
    then:
      - text: "Your UI's tool failed: {{tool.error}}"
    else:
      - text: Thanks, I have your reply.
