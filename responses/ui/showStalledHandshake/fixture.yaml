description: "Awkward: an MCP App that sends ui/initialize and never confirms it, so its handshake never ends."
resource: { type: app, file: page.html }
text: An app that never finishes its handshake.
scenarios:
  - example: Show me a stalled handshake
