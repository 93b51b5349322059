description: Fails at once with RUN_ERROR, for checking the error state and the way back from it.
example: Show me an error
when:
  keywords: [error]
  priority: 100
steps:
  - error:
      message: The answer could not be generated. This is a mock error; a question without the word "error" gets an answer.
      code: KNOWLEDGE:SSE_INTERNAL_ERROR
