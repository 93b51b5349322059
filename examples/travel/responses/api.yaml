routes:
  GET /api/threads: { json: "{{threads}}" }
  GET /api/threads/:threadId: { json: { id: "{{thread.id}}", messages: "{{thread.messages}}" } }
  POST /api/feedback:
    - { if: { body.rating: { $exists: true } }, status: 204 }
    - { status: 422, json: { error: A rating is needed. } }
