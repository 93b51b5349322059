description: "Awkward: a page sent as a base64 blob, whose non-ASCII text is garbled unless the host decodes UTF-8."
resource: { type: html, file: page.html, blob: true }
text: A page of non-ASCII text, sent as a base64 blob.
scenarios:
  - example: Show me a base64 blob
