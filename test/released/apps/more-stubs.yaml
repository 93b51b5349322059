routes:
  GET /v1/threads: { json: [{ id: t1, title: Paris in May }] }
  GET /v1/threads/:id: { json: { id: "{{params.id}}" }, delay: 300ms }
  POST /v1/feedback: { status: 204 }
  GET /v1/me:
    - { if: { headers.authorization: Bearer expired }, status: 401, json: { error: expired } }
    - { json: { name: Test user } }
