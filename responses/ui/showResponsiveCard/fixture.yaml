description: A product card whose picture moves above the text in a narrow frame. It sends an intent action.
resource: { type: html, file: page.html }
text: "A product card: Trail tent, $249."
scenarios:
  - example: Show me a responsive card
