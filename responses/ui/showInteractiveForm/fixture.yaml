description: A contact form that validates its fields and submits them as a tool action.
resource: { type: html, file: page.html }
text: A contact form with a name, an email address and a message.
scenarios:
  - example: Show me a form
