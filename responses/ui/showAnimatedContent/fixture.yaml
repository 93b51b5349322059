description: A CSS animation that can be paused. It starts paused when the user prefers reduced motion.
resource: { type: html, file: page.html }
text: An animation of bars that rise and fall.
scenarios:
  - example: Show me animated content
