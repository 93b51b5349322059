description: A board of tickets.
resource: { type: app, file: app.html, blob: true }
data: { count: 2 }
scenarios: [{ example: Open the ticket board }]
