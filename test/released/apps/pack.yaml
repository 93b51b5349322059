description: Adds an item to the packing list, and starts one if there is none.
example: Pack a hat
when: { keywords: ["pack {item}"] }
steps:
  - if: { state.packing: { $exists: false } }
    then: [{ state: { packing: [] } }]
  - patch: [{ op: add, path: /packing/-, value: "{{match.item}}" }]
  - text: I added {{match.item}} to your list.
