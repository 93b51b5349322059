description: Asks before it cancels an order.
when:
  keywords: [cancel]
steps:
  - text: Order 1042 has not been shipped yet, so it can still be cancelled.
  - interrupt: { reason: confirmation, message: Cancel order 1042? }
  - if: { reply.approved: true }
    then: [{ text: The order is cancelled. }]
    else: [{ text: The order stays as it is. }]
