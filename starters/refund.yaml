# yaml-language-server: $schema=.scenario.schema.json
description: Looks up an order, then asks before refunding it.
example: I want a refund
when:
  keywords: [refund, money back]
  routes: [agent]
steps:
  - tool: find_order
    args: { id: 42 }
    result: { total: 19.95 }
  - interrupt:
      reason: confirmation
      message: Refund ${{reply.total}}?
  - if: { saidYes: true }
    then:
      - text: Done. The money is on its way back.
    else:
      - text: Nothing was changed.
