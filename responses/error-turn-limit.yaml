description: Fails with the code KNOWLEDGE:SSE_TURN_LIMIT_REACHED, for checking that the user is offered a new conversation.
example: "#error-turn-limit"
when:
  keywords: []
  routes: [agent]
steps:
  - error:
      message: This conversation has reached its limit of turns. Start a new one to go on.
      code: KNOWLEDGE:SSE_TURN_LIMIT_REACHED
