description: Shows API documentation in a frame, from the mock's own address so that it works offline.
resource:
  type: url
  file: page.html
  url: https://docs.ag-ui.com # for the browser build, which has no server
text: API documentation.
scenarios:
  - example: Show me the API docs
