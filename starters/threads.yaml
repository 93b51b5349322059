# yaml-language-server: $schema=.scenario.schema.json
# Conversations that are there from the start. Your scenarios answer each turn.
threads:
  example-sso: { name: Single sign-on, age: 2d, turns: ["How do I set up single sign-on?", "How long does that take?"] }
  example-refund: { name: A refund that waits for approval, turns: [I want a refund] }
