description: The three suggestions that a CopilotKit app gets when it asks for some.
example: "#copilotkitSuggest"
when:
  keywords: []
  routes: [agent]
steps:
  - tool: copilotkitSuggest
    args:
      suggestions:
        - { title: Check the weather, message: What is the weather in Paris? }
        - { title: Plan a trip, message: "#wizard" }
        - { title: See what the mock can do, message: "#help" }
