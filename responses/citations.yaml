description: An answer followed by three sources in a citations event, for checking source lists and long titles.
example: "#citations How do I return an item?"
when:
  keywords: []
  routes: [agent]
steps:
  - text: |-
      You can return an unused item within **30 days** of delivery.

      1. Open the order and choose **Start a return**.
      2. Print the prepaid label and attach it to the parcel.
      3. Hand the parcel in at any collection point.

      The refund goes to your original payment method within five working days of the parcel's arrival.
  - custom: citations
    value:
      citations:
        - id: citation-1
          permanentid: returns-policy
          title: Returns policy
          uri: https://example.com/help/returns
          clickUri: https://example.com/help/returns
          source: Help centre
          text: Unused items can be returned within 30 days of delivery.
        - id: citation-2
          permanentid: return-labels
          title: Printing a prepaid label, packing your parcel and finding a collection point when you no longer have the original box
          uri: https://example.com/help/return-labels
          clickUri: https://example.com/help/return-labels#printing
          source: Help centre
          text: Choose "Start a return" on the order's page to get a prepaid label. Any collection point accepts the parcel.
        - id: citation-3
          permanentid: refund-times
          title: Refunds & payment methods
          uri: https://example.org/billing/refunds
          clickUri: https://example.org/billing/refunds
          source: Billing guide
          text: Refunds go to the original payment method within five working days of the parcel's arrival.
