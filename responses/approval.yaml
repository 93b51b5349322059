description: Ends with an interrupt and goes on at the resume, for checking the approved, rejected and cancelled paths.
example: "#approval Refund order 1042"
when:
  keywords: []
  routes: [agent]
steps:
  - text: Order 1042 qualifies for a refund of **€89.00**. A refund cannot be undone, so I need your approval.
  - interrupt:
      reason: confirmation
      message: Refund €89.00 for order 1042?
      responseSchema:
        type: object
        properties:
          approved: { type: boolean, title: Approve the refund }
          comment: { type: string, title: Comment }
        required: [approved]
  - if: { status: { $not: resolved } }
    then:
      - text: The request was cancelled without a decision. Order 1042 is unchanged.
    else:
      - if: { saidYes: true }
        then:
          - tool: issue_refund
            args: { orderId: 1042, amount: 89, currency: EUR }
            result: { refundId: RF-2207, status: issued }
          - text: Approved. I refunded €89.00, with the reference **{{reply.refundId}}**.
        else:
          - text: You rejected the refund, so no money was sent.
