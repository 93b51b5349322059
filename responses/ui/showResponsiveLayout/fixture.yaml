description: Asks for the full width, lays out one to three columns, and reports its height as it changes.
resource:
  type: html
  file: page.html
  meta:
    mcpui.dev/ui-preferred-frame-size: [100%, 320px]
text: A grid of one, two or three columns, by the width of its frame.
scenarios:
  - example: Show me a responsive layout
