description: A Remote DOM bar chart with two series. Switching between them sends a notify action.
resource: { type: remote-dom, file: script.js }
text: A bar chart of canned visits and orders, Monday to Friday.
data:
  labels: [Mon, Tue, Wed, Thu, Fri]
  series:
    Visits: [320, 410, 380, 520, 460]
    Orders: [18, 31, 42, 27, 36]
scenarios:
  - example: Show me a chart
