description: Every kind of step that does not end a run.
example: Show every step
steps:
  - reasoning: [One, " thought."]
  - text: "Run {{runId}} of {{ threadId }}, for {{params.orgId}}/{{params.agentId}}/{{params.version}}: {{body.locale}}"
  - step: bare
  - state: { seats: 2, tags: [a], asked: "{{prompt}}" }
  - patch:
      - { op: replace, path: /seats, value: 3 }
      - { op: add, path: /tags/-, value: "{{runId}}" }
  - tool: price
    args: { seats: "{{state.seats}}", label: "{{state.seats}} seats" }
    result: { total: 36, lines: [{ id: L1 }] }
  - custom: quote
    value: { whole: "{{reply}}", first: "{{reply.lines.0.id}}", missing: "{{reply.nothing}}" }
  - tools:
      - { tool: stock, args: { sku: A }, result: in stock }
      - { tool: stock, args: { sku: B }, result: 0 }
  - activity: upload
    content: { done: 0 }
  - wait: 15ms
  - activity: upload
    patch: [{ op: replace, path: /done, value: 1 }]
  - ui: showTicket
    args: { title: "<b>Tea & cake</b>" }
  - mcp: { tool: look_up, server: shop, args: { id: 1 }, fallback: { found: true } }
  - mcp: { resource: "shop://terms", fallback: No refunds. }
  - mcp: { prompt: greet, args: { name: Ada } }
  - event: { type: RAW, event: { from: elsewhere }, source: test }
  - text: ["Exact ", "del", "tas."]
  - messages: [{ role: assistant, content: Added by a snapshot. }]
