description: Fails with the code KNOWLEDGE:SSE_FOLLOW_UP_NOT_SUPPORTED, for checking how a refused follow-up is shown.
example: "#error-follow-up-not-supported"
when:
  keywords: []
  routes: [agent]
steps:
  - error:
      message: This agent does not accept follow-up questions.
      code: KNOWLEDGE:SSE_FOLLOW_UP_NOT_SUPPORTED
