description: Fails with the code KNOWLEDGE:NOT_FOUND, for checking how a missing conversation is shown.
example: "#error-not-found"
when:
  keywords: []
  routes: [agent]
steps:
  - error:
      message: The conversation was not found.
      code: KNOWLEDGE:NOT_FOUND
