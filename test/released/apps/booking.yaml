description: Asks where and when, then books once the user approves.
example: Book a trip
when: { keywords: [book a trip] }
steps:
  - { ask: "Where to?", as: city }
  - { ask: "When do you go to {{answers.city}}?", as: dates }
  - tool: book_trip
    args: { city: "{{answers.city}}", dates: "{{answers.dates}}" }
    approval: Book {{answers.city}}, {{answers.dates}}?
    result: { code: TRV-204 }
  - if: { approved: true }
    then: [{ text: "Booked. Your code is {{reply.code}}." }]
    else: [{ text: Nothing was booked. }]
