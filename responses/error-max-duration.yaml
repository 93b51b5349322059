description: Fails with the code KNOWLEDGE:SSE_MAX_DURATION_EXCEEDED, for checking how a timeout is shown.
example: "#error-max-duration"
when:
  keywords: []
  routes: [agent]
steps:
  - error:
      message: The answer took longer than the time allowed.
      code: KNOWLEDGE:SSE_MAX_DURATION_EXCEEDED
