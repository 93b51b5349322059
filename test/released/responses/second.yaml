when: { keywords: again, turn: 2 }
steps: [{ text: This is your second question. }]
