description: A state snapshot, then patches that add, replace, move and remove, for checking a view bound to the agent's state.
example: "#shared-state Tidy my shopping list"
when:
  keywords: [shared state]
  routes: [agent]
steps:
  - state:
      title: Shopping list
      status: editing
      items:
        - { id: pasta, name: Pasta, quantity: 1 }
        - { id: tomatoes, name: Tomatoes, quantity: 4 }
        - { id: salt, name: Salt, quantity: 1 }
  - text: I have opened your shopping list. Watch it change as I work.
  - patch:
      - { op: add, path: /items/-, value: { id: basil, name: Basil, quantity: 1 } }
  - patch:
      - { op: replace, path: /items/1/quantity, value: 6 }
  - patch:
      - { op: remove, path: /items/2 }
  - patch:
      - { op: move, from: /items/0, path: /items/2 }
      - { op: replace, path: /status, value: ready }
  - text: |-
      I added basil, raised the number of tomatoes, took off the salt and put the fresh food first. The list should now read:

      1. Tomatoes × 6
      2. Basil × 1
      3. Pasta × 1
