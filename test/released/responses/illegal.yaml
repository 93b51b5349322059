unchecked: true
when: { keywords: [] }
steps: [{ event: { type: TEXT_MESSAGE_END, messageId: never-opened } }]
