description: Fails with the code KNOWLEDGE:SSE_MODELS_NOT_AVAILABLE, for checking how an outage is shown.
example: "#error-models-not-available"
when:
  keywords: []
  routes: [agent]
steps:
  - error:
      message: No model is available at the moment. Try again later.
      code: KNOWLEDGE:SSE_MODELS_NOT_AVAILABLE
