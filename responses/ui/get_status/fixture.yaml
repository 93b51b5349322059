description: "API testing demo, with canned data: says what comes after a stage. It keeps no state, so name the stage."
arguments:
  properties:
    stage: { type: string, enum: [idle, parsed, generated, executed, healed, rejected], default: idle }
    approved_ids: { type: array, items: { type: string }, default: [] }
text: "Stage: {{data.stage}} (canned data). {{data.summary}}"
data:
  stage: "{{args.stage}}"
  approved_ids: "{{args.approved_ids}}"
  summary: Nothing has run yet. Parse the API spec.
cases:
  - if: { stage: parsed }
    data: { summary: The spec is parsed. Generate tests for the users endpoints. }
  - if: { stage: generated }
    data: { summary: Tests are proposed. Execute the approved tests. }
  - if: { stage: executed }
    data: { summary: The tests have run. Detect and heal any failures. }
  - if: { stage: healed }
    data: { summary: "The patch was approved: T5 now expects a string id, and passes." }
  - if: { stage: rejected }
    data: { summary: "The patch was rejected: T5 is unchanged, and still fails." }
scenarios:
  - example: get the pipeline status
  - { name: tests_approved, example: "Approved test ids: T1, T5", keywords: [approved test ids], args: { stage: generated } }
  - { name: patch_approved, example: "PATCH_DECISION: approve", args: { stage: healed } }
  - { name: patch_rejected, example: "PATCH_DECISION: reject", args: { stage: rejected } }
