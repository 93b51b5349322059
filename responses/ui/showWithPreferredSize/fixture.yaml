description: Asks for a frame of 400 by 300 pixels, and shows the size that it got.
resource:
  type: html
  file: page.html
  meta:
    mcpui.dev/ui-preferred-frame-size: [400px, 300px]
text: A page that prefers a frame of 400 by 300 pixels.
scenarios:
  - example: Show me a preferred size
