description: "API testing demo, with canned data: proposes a patch for a drifted test, and opens the healing-diff app."
resource:
  type: app
  uri: ui://agui-mock/healing-diff
  file: healing-diff.html
  meta: { ui: { permissions: { clipboardWrite: {} } } }
text: |
  {{data.test_id}} fails on {{data.endpoint}} (canned data). {{data.drift}}

  - Severity: {{data.severity}}; confidence: {{data.confidence}}
  - Old: `{{data.old_assertion}}`
  - New: `{{data.new_assertion}}`

  Reply `PATCH_DECISION: approve` or `PATCH_DECISION: reject`.
data:
  test_id: T5
  endpoint: GET /users/{id}/pets
  drift: A pet's id changed from an integer to a string.
  severity: breaking
  confidence: 0.92
  old_assertion: expect(pet.id).toBeTypeOf("number");
  new_assertion: expect(pet.id).toBeTypeOf("string");
scenarios:
  - { example: detect and heal the failures, keywords: [detect and heal] }
