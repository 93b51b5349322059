description: "Awkward: an MCP App inside a nested srcdoc frame, whose outer page relays its messages."
resource: { type: app, file: outer.html }
text: An app inside a nested srcdoc frame.
data: { greeting: The tool's result reached the inner frame. }
scenarios:
  - example: Show me a nested frame
