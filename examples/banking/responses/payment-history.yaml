description: Lists an account's payments, with one tool.
example: Show the payment history of account 1234567890
when:
  keywords: [payment history, "1234567890"]
steps:
  - mcp:
      tool: payment_history
      args: { account: "1234567890" }
  - text: |-
      Account 1234567890 made {{reply.count}} payments, of **{{reply.total}}** in all.

      {{reply.table}}
  - text: |-
      You could ask next:

      - Investigate a $5,000 payment to SUSP_VENDOR_001
      - Recommend a loan for a $500,000 house with $100,000 down
  - custom: suggestions
    value:
      questions:
        - Investigate a $5,000 payment to SUSP_VENDOR_001
        - Recommend a loan for a $500,000 house with $100,000 down
