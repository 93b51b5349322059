description: Compares mortgages, with a resource, a tool and a prompt.
example: Recommend a loan for a $500,000 house with $100,000 down
when:
  keywords: [loan, mortgage]
steps:
  - mcp: { resource: bank://rules/loans }
  - text: With less than {{reply.insuranceBelowPercent}}% down, a loan needs insurance. I will price yours.
  - mcp:
      tool: recommend_loan
      args: { price: 500000, downPayment: 100000 }
  - text: |-
      You would borrow **{{reply.principal}}**.

      | Loan | Rate | Each month | Interest in all |
      |---|--:|--:|--:|
      | {{reply.offers.0.name}} | {{reply.offers.0.ratePercent}}% | {{reply.offers.0.monthly}} | {{reply.offers.0.interest}} |
      | {{reply.offers.1.name}} | {{reply.offers.1.ratePercent}}% | {{reply.offers.1.monthly}} | {{reply.offers.1.interest}} |

      Take the {{reply.offers.1.name}} if you can afford {{reply.offers.1.monthly}} a month, and otherwise the {{reply.offers.0.name}}.
  - if: { reply.needsInsurance: false }
    then: [{ text: Neither needs insurance. }]
  - mcp:
      prompt: loan_checklist
      args: { downPayment: 100000 }
  - text: "{{reply}}"
  - text: |-
      You could ask next:

      - Show the payment history of account 1234567890
      - Is UTIL_ELECTRIC_001 safe to pay?
  - custom: suggestions
    value:
      questions:
        - Show the payment history of account 1234567890
        - Is UTIL_ELECTRIC_001 safe to pay?
