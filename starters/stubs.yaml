# yaml-language-server: $schema=.scenario.schema.json
# Canned replies for your app's other routes.
routes:
  GET /api/example/me: { json: { name: Test user } }
  GET /api/example/chats: { json: { items: "{{threads}}" } }
  GET /api/example/chats/:threadId: { json: { history: "{{thread.messages}}" } }
