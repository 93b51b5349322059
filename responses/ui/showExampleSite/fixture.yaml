description: Shows example.com in a frame.
resource: { type: url, url: "https://example.com" }
text: The site at https://example.com.
scenarios:
  - { example: Display example.com, keywords: [display example.com, show example.com, show me example.com] }
