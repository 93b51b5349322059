description: Two subagents that finish and one that fails, for checking attribution and partial failure; needs a 1.0 client.
example: "#subagents Review my checkout page"
when:
  keywords: [subagents]
  routes: [agent]
steps:
  - text: I will hand this to three subagents and gather what they find.
  - subagent: accessibility
    description: Checks labels, focus order and contrast.
    steps:
      - tool: audit_page
        args: { url: "https://example.com/checkout", rules: [labels, focus, contrast] }
        result: { passed: 23, failed: 1, failures: [The postcode field has no label.] }
      - text: Of 24 checks, one failed. The postcode field has no label.
  - subagent: copy
    description: Reads the wording of buttons and messages.
    steps:
      - reasoning: The last button charges the card, but its label does not say so.
      - text: The last button says "Continue". "Pay now" would tell people what it does.
  - subagent: performance
    description: Measures how quickly the page loads.
    steps:
      - text: Loading the page on a slow connection.
      - error: { message: The measurement did not finish in time., code: TIMEOUT }
  - text: |-
      Two of the three reviews finished:

      - **Accessibility:** give the postcode field a label.
      - **Copy:** rename the last button to "Pay now".

      The performance review timed out, so I have no loading figures.
