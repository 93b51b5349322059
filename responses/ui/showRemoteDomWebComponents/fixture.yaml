description: A Remote DOM rating for hosts that draw with web components. A choice sends an intent action.
resource: { type: remote-dom, framework: webcomponents, file: script.js }
text: A rating with three choices.
scenarios:
  - example: Show me web components
