description: "API testing demo, with canned data: proposes tests, and opens the test-review app to choose among them."
arguments:
  properties:
    tag: { type: string, enum: [users, pets], description: Only the tests of these endpoints. }
    suite: { type: string, default: Petstore API, description: A name for the suite. }
resource:
  type: app
  uri: ui://agui-mock/test-review
  file: test-review.html
  meta: { ui: { permissions: { clipboardWrite: {} } } }
text: |
  Proposed tests for {{args.suite}} (canned data):

  {{data.tests}}

  Choose among them, then execute the approved tests.
data:
  suite: "{{args.suite}}"
  tests:
    - { id: T1, tag: users, endpoint: GET /users, check: Lists users }
    - { id: T2, tag: users, endpoint: POST /users, check: Creates a user }
    - { id: T3, tag: users, endpoint: POST /users, check: Refuses a missing username }
    - { id: T4, tag: users, endpoint: "GET /users/{id}", check: Gives 404 for an unknown user }
    - { id: T5, tag: users, endpoint: "GET /users/{id}/pets", check: Each pet's id is an integer }
    - { id: T6, tag: pets, endpoint: "GET /pets/{id}", check: Gives 404 for an unknown pet }
filter: { tag: tag }
scenarios:
  - { example: generate tests for the users endpoints, args: { tag: users } }
