description: Starts a packing list in shared state.
example: Packing list
steps:
  - state: { packing: [passport, charger] }
  - text: I started your list. Say "pack a hat" to add to it.
