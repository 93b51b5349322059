description: The suggestions under the chat.
when: { keywords: [] }
steps:
  - tool: copilotkitSuggest
    args:
      suggestions:
        - { title: Weather, message: Weather in Oslo }
        - { title: Book, message: Book a trip }
        - { title: Hotels, message: Hotel in Rome }
