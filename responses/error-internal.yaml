description: Fails with the code KNOWLEDGE:SSE_INTERNAL_ERROR, for checking how a server failure is shown.
example: "#error-internal"
when:
  keywords: []
  routes: [agent]
steps:
  - error:
      message: Something went wrong while the answer was being generated.
      code: KNOWLEDGE:SSE_INTERNAL_ERROR
