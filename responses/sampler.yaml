description: One short step of each kind. A fault borrows from here what a run lacks.
example: "#sampler"
when:
  keywords: []
  routes: [agent]
# Faults play these steps singly, so each must stand alone.
steps:
  - step: preparing
  - reasoning: A little of everything will do.
  - tool: get_time
    args: { zone: Europe/Zürich }
    result: { time: "09:41" }
  - state: { count: 0 }
  - step: counting
    steps:
      - state: { count: 0 }
      - patch: [{ op: replace, path: /count, value: 1 }]
  - step: reporting
    steps:
      - activity: progress
        content: { done: 0, total: 1 }
      - activity: progress
        patch: [{ op: replace, path: /done, value: 1 }]
  - custom: note
    value: { text: A custom event. }
  - text: Here is a short sample answer, voilà.
  - subagent: helper
    steps:
      - text: A subagent wrote this.
  - messages: []
