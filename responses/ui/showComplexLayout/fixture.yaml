description: A dashboard with figures, a filtered table and a side panel. It sends prompt and link actions.
resource: { type: html, file: page.html }
text: A dashboard of four canned orders.
scenarios:
  - example: Show me a complex layout
