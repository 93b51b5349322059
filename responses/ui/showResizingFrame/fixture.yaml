description: "Awkward: a frame that reports a new height twice a second, growing and shrinking until it is stopped."
resource: { type: html, file: page.html }
text: A frame that keeps changing its height.
scenarios:
  - example: Show me a resizing frame
