description: A small HTML page with one button, which sends a notify action.
arguments:
  properties:
    title: { type: string, default: Hello from an MCP-UI resource }
    message: { type: string, default: "This page came with a tool's result, and runs in a sandboxed frame." }
resource: { type: html, file: page.html }
text: 'A page titled "{{args.title}}".'
scenarios:
  - { example: Show me a simple HTML page, keywords: [simple html page] }
