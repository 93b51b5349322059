description: An A2UI card with a button, for checking that a surface is drawn and that its click gets an answer.
example: "#a2ui"
when:
  keywords: []
  routes: [agent]
steps:
  - text: I found a table for you.
  - a2ui:
      - { id: root, component: Card, child: lines }
      - { id: lines, component: Column, children: [name, time, reserve] }
      - { id: name, component: Text, text: { path: /restaurant }, variant: h3 }
      - { id: time, component: Text, text: { path: /time } }
      - id: reserve
        component: Button
        child: reserve-label
        variant: primary
        action:
          event:
            name: reserve_table
            context: { restaurant: { path: /restaurant } }
      - { id: reserve-label, component: Text, text: Reserve }
    data: { restaurant: The Olive Tree, time: "Tonight at 19:30, for two" }
  - text: Your table at **{{reply.context.restaurant | The Olive Tree}}** is reserved.
