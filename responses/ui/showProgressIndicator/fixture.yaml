description: A pretend export with a progress bar. It can be cancelled, and sends a notify action at each stage.
resource: { type: html, file: page.html }
text: A progress bar for a pretend export.
scenarios:
  - example: Show me a progress indicator
