description: Refuses every question that comes with an expired token.
when:
  if: { headers.authorization: Bearer expired }
  priority: 100
steps:
  - http: { status: 401, json: { error: token_expired } }
