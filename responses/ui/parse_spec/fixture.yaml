description: "API testing demo, with canned data: lists the endpoints of a Petstore spec. Nothing is fetched or read."
text: |
  Parsed {{data.title}} {{data.version}} (canned data). It has {{data.endpoints.length}} endpoints:

  {{data.endpoints}}

  Next: generate tests for the users endpoints.
data:
  title: Petstore API
  version: 1.0.0
  endpoints:
    - { endpoint: GET /users, summary: List users }
    - { endpoint: POST /users, summary: Create a user }
    - { endpoint: "GET /users/{id}", summary: Get a user }
    - { endpoint: "GET /users/{id}/pets", summary: List a user's pets }
    - { endpoint: "GET /pets/{id}", summary: Get a pet }
scenarios:
  - example: parse the API spec
