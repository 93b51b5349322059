when: { keywords: [nested] }
steps:
  - step: outer
    steps:
      - if: { state.plan: pro, body.missing: null }
        then:
          - subagent: planner
            description: Plans the trip.
            steps:
              - subagent: scout
                steps: [{ error: { message: No route., code: LOST } }]
              - interrupt:
                  reason: confirmation
                  message: "Book for {{state.plan}}?"
                  expiresAt: "2099-01-01T00:00:00Z"
                  responseSchema: { type: object }
                  metadata: { cost: 5 }
              - text: "The planner heard {{status}}."
        else:
          - step: inner
            steps:
              - tool: pick_date
                args: { month: May }
              - text: "You picked {{reply}}."
  - if: { reply.approved: true }
    then:
      - tools:
          - { tool: sign }
          - { tool: log, result: ok }
      - text: "Signed: {{reply}}"
    else: [{ error: { message: "Not approved: {{prompt}}" } }]
