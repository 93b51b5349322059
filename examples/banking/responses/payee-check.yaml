description: Checks a payee, with a resource and a tool. Its fallbacks let it play without the server.
example: Is UTIL_ELECTRIC_001 safe to pay?
when:
  keywords: [payee, UTIL_ELECTRIC_001]
steps:
  - mcp:
      resource: bank://payees/UTIL_ELECTRIC_001
      fallback: { name: A simulated payee, category: utilities }
  - text: "{{reply.name}} is on file, under {{reply.category}}."
  - mcp:
      tool: check_payee
      args: { payeeId: UTIL_ELECTRIC_001 }
      fallback: { safe: true }
  - if: { reply.safe: true }
    then: [{ text: "It is verified and has no complaints, so it is **safe to pay**." }]
    else: [{ text: "It did not pass the check. **Do not pay it yet.**" }]
  - text: |-
      You could ask next:

      - Show the payment history of account 1234567890
      - Investigate a $5,000 payment to SUSP_VENDOR_001
  - custom: suggestions
    value:
      questions:
        - Show the payment history of account 1234567890
        - Investigate a $5,000 payment to SUSP_VENDOR_001
