description: A Remote DOM counter. Each press sends a tool action with the count.
arguments:
  properties:
    label: { type: string, default: Add one }
resource: { type: remote-dom, file: script.js }
text: A button that counts its presses.
scenarios:
  - { example: Create a button with counter, keywords: [button with counter, button with a counter] }
