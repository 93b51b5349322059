description: Shows any http or https address in a frame. The host loads it; the mock never does.
arguments:
  properties:
    url: { type: string, description: An http or https address. }
  required: [url]
resource: { type: url, url: "{{args.url}}" }
text: The site at {{args.url}}.
scenarios:
  - { example: Display a custom URL, args: { url: "https://example.org" } }
