description: A tool call that waits for approval, for checking that its card shows the question and then the outcome.
example: "#tool-approval Send the invoice"
when:
  keywords: []
  routes: [agent]
steps:
  - tool: send_invoice
    args: { invoice: INV-2041, to: accounts@example.com }
    approval: Send invoice INV-2041 to accounts@example.com?
    result: { status: sent, reference: MSG-7731 }
  - if: { approved: true }
    then:
      - text: The invoice was sent, with the reference **{{reply.reference}}**.
    else:
      - if: { tool.error: { $exists: true } }
        then:
          - text: "Your UI's tool failed, so the invoice was not sent: {{tool.error}}"
        else:
          - text: You declined, so the invoice was not sent.
