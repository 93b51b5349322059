description: Sends a tool action with a message id, then shows the host's acknowledgement and its response.
resource: { type: html, file: page.html }
text: A page that calls a tool through the host and waits for the response.
scenarios:
  - example: Show me an async tool call
