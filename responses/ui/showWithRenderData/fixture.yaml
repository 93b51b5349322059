description: Shows the render data that the host passes on from the resource's metadata.
arguments:
  properties:
    workspace: { type: string, default: Demo workspace }
resource:
  type: html
  file: page.html
  meta:
    mcpui.dev/ui-initial-render-data: { workspace: "{{args.workspace}}", plan: Team, seats: 12 }
text: A summary of {{args.workspace}}, filled in from render data.
scenarios:
  - example: Show me render data
