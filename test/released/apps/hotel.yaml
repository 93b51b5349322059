description: A hotel card with a Reserve button.
example: Hotel in Rome
when: { keywords: ["hotel in {city}"] }
steps:
  - a2ui:
      - { id: root, component: Card, child: lines }
      - { id: lines, component: Column, children: [name, reserve] }
      - { id: name, component: Text, text: "Hotel Aurora, {{match.city}}: €140 a night" }
      - { id: reserve, component: Button, child: label, action: { event: { name: reserve } } }
      - { id: label, component: Text, text: Reserve }
  - text: Your room in {{match.city}} is reserved.
