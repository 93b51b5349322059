description: "API testing demo, with canned data: reports the results of the approved tests. No request is made."
arguments:
  properties:
    approved_ids:
      description: The tests to report on; all of them if left out.
      type: array
      items: { type: string, enum: [T1, T2, T3, T4, T5, T6] }
    simulate_drift: { type: boolean, default: false, description: Turns a pet's id from an integer into a string. }
text: |
  {{data.passed.length}} passed, {{data.failed.length}} failed (canned data).

  {{data.failed}}
  {{data.passed}}
data:
  failed: []
  passed:
    - &t1 { id: T1, status: passed, endpoint: GET /users }
    - &t2 { id: T2, status: passed, endpoint: POST /users }
    - &t3 { id: T3, status: passed, endpoint: POST /users }
    - &t4 { id: T4, status: passed, endpoint: "GET /users/{id}" }
    - { id: T5, status: passed, endpoint: "GET /users/{id}/pets" }
    - &t6 { id: T6, status: passed, endpoint: "GET /pets/{id}" }
cases:
  - if: { simulate_drift: true }
    data:
      passed: [*t1, *t2, *t3, *t4, *t6]
      failed:
        - id: T5
          status: failed
          endpoint: GET /users/{id}/pets
          message: Expected the pet's id to be an integer, but got the string "7".
filter: { id: approved_ids }
scenarios:
  - example: execute the approved tests
    args: { approved_ids: &users [T1, T2, T3, T4, T5] }
  - name: execute_tests_with_drift
    example: execute the tests with simulate_drift set to true
    args: { approved_ids: *users, simulate_drift: true }
