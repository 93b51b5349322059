description: Scores a suspicious payment, with a resource, a tool and a prompt.
example: Investigate a $5,000 payment to SUSP_VENDOR_001
when:
  keywords: [fraud, SUSP_VENDOR_001]
steps:
  - mcp: { resource: bank://rules/fraud }
  - text: Payments that score {{reply.holdAtScore}} or more are held. I will score this one.
  - mcp:
      tool: assess_payment
      args: { payeeId: SUSP_VENDOR_001, amount: 5000 }
  - text: "The payment of {{reply.amount}} to {{reply.payee}} scores **{{reply.score}}**: {{reply.reasons}}."
  - if: { reply.hold: true }
    then:
      - mcp:
          prompt: fraud_review
          args: { payeeId: SUSP_VENDOR_001 }
      - text: "**Hold it.** {{reply}}"
  - text: |-
      You could ask next:

      - Show the payment history of account 1234567890
      - Is UTIL_ELECTRIC_001 safe to pay?
  - custom: suggestions
    value:
      questions:
        - Show the payment history of account 1234567890
        - Is UTIL_ELECTRIC_001 safe to pay?
