description: Shows a ticket.
arguments:
  properties:
    title: { type: string, default: Lost key }
    owner: { type: string }
resource: { type: html, file: page.html, uri: "ui://desk/ticket", meta: { label: "{{args.title}}" } }
text: "{{args.title}} has {{data.notes.length}} notes."
data:
  state: open
  notes: [{ owner: desk, text: Seen }, { owner: shop, text: Ordered }]
cases:
  - if: { title: Done }
    text: It is closed.
    data: { state: closed }
filter: { owner: owner }
scenarios:
  - example: Show my ticket
  - { name: closed-ticket, example: A closed ticket, keywords: [closed ticket], args: { title: Done } }
  - { name: shop-ticket, example: Ticket of the shop, pattern: "of the shop$", args: { owner: shop } }
