description: 'Calls the frontend tool confirm_action, for checking a confirmation dialog; a yes such as {"approved": true} accepts, any other result declines.'
example: "#confirm Archive my old conversations"
when:
  keywords: []
  routes: [agent]
steps:
  - text: I found 14 conversations that have been idle for more than 90 days. Please confirm before I archive them.
  # With no result, this is the frontend's tool: the run ends here, and the next request brings the reply.
  - tool: confirm_action
    args:
      title: Archive 14 conversations?
      description: They leave the sidebar, and you can restore them at any time.
      confirmLabel: Archive
      cancelLabel: Keep them
  - if: { tool.error: { $exists: true } }
    then:
      - text: "Your UI's tool failed, so nothing was archived: {{tool.error}}"
    else:
      - if: { saidYes: true }
        then:
          - text: Done. I archived 14 conversations, and you can restore them from **Archive**.
        else:
          - text: You declined, so nothing was archived.
