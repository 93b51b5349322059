description: A Remote DOM order form of choices, which validates and submits a tool action.
resource: { type: remote-dom, file: script.js }
text: An order form with a choice of drink and size.
scenarios:
  - example: Show me a remote DOM form
