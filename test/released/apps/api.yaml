routes:
  GET /api/threads:
    json: [{ id: oslo, title: Oslo in May }, { id: rome, title: A weekend in Rome }]
  GET /api/threads/:id:
    json: { id: "{{params.id}}", messages: [] }
  POST /api/feedback:
    - { if: { body.rating: { $exists: true } }, status: 204 }
    - { status: 422, json: { error: A rating is needed. } }
