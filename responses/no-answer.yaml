description: Finishes with no text and a result that says so, for checking the "cannot answer" state.
example: "#no-answer What will I have for lunch next year?"
when:
  keywords: []
  routes: [agent]
steps: []
result:
  completionReason: NOT_ANSWERED
  answerGenerated: false
