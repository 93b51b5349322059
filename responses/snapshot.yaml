description: A messages snapshot that repeats the thread and adds two messages, for checking that nothing doubles or vanishes.
example: "#snapshot Restore my earlier conversation"
when:
  keywords: []
  routes: [agent]
steps:
  - text: I am restoring an earlier exchange. This message is also in the snapshot, and should still appear only once.
  - messages:
      - { role: user, content: "Can I change my delivery address?" }
      - { role: assistant, content: "Yes, at any time before the order is dispatched." }
  - text: The question and answer above arrived whole, in the snapshot. This message was streamed after it and should come last.
