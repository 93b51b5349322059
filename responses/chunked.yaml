description: Reasoning, a tool call and text as CHUNK events, with a raw event and an encrypted value, for checking the compact forms.
example: "#chunked Where is my parcel?"
when:
  keywords: []
  routes: [agent]
# Event steps are sent as written, so each id is built from the run's id to keep it fresh.
steps:
  - event:
      type: RAW
      source: example-provider
      event: { kind: response_started, model: mock-model }

  - event: { type: REASONING_START, messageId: "{{runId}}-thinking" }
  - event: { type: REASONING_MESSAGE_CHUNK, messageId: "{{runId}}-reasoning", delta: "The carrier has " }
  - event: { type: REASONING_MESSAGE_CHUNK, messageId: "{{runId}}-reasoning", delta: "the latest status, " }
  - event: { type: REASONING_MESSAGE_CHUNK, messageId: "{{runId}}-reasoning", delta: "so I will ask there." }
  - event: { type: REASONING_END, messageId: "{{runId}}-thinking" }
  # A client keeps this value and sends it back unread. Here it is only a stand-in.
  - event:
      type: REASONING_ENCRYPTED_VALUE
      subtype: message
      entityId: "{{runId}}-reasoning"
      encryptedValue: bW9jay1lbmNyeXB0ZWQtcmVhc29uaW5n

  - event: { type: TOOL_CALL_CHUNK, toolCallId: "{{runId}}-call", toolCallName: track_parcel, delta: '{"track' }
  - event: { type: TOOL_CALL_CHUNK, toolCallId: "{{runId}}-call", delta: 'ingNumber":"PK-' }
  - event: { type: TOOL_CALL_CHUNK, toolCallId: "{{runId}}-call", delta: '20481"}' }
  - event:
      type: TOOL_CALL_RESULT
      messageId: "{{runId}}-result"
      toolCallId: "{{runId}}-call"
      role: tool
      content: '{"status":"out_for_delivery","expectedBy":"18:00"}'

  - event: { type: TEXT_MESSAGE_CHUNK, messageId: "{{runId}}-answer", role: assistant, delta: "Your parcel " }
  - event: { type: TEXT_MESSAGE_CHUNK, messageId: "{{runId}}-answer", delta: "is **out for " }
  - event: { type: TEXT_MESSAGE_CHUNK, messageId: "{{runId}}-answer", delta: "delivery** and " }
  - event: { type: TEXT_MESSAGE_CHUNK, messageId: "{{runId}}-answer", delta: "should arrive " }
  - event: { type: TEXT_MESSAGE_CHUNK, messageId: "{{runId}}-answer", delta: "by 18:00 today." }
