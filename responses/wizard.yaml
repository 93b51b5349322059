description: Three questions, one at a time, then a summary, for checking a conversation of several turns.
example: "#wizard"
when:
  keywords: []
  routes: [agent]
steps:
  - { ask: "Let's plan a trip. Where would you like to go?", as: city }
  - { ask: "When do you want to be in {{answers.city}}?", as: dates }
  - { ask: "How many of you are travelling?", as: people }
  - text: "Here is your trip: **{{answers.city}}**, {{answers.dates}}, for {{answers.people}}."
