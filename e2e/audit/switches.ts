/** Each switch of the chat in app/, with the check that it should fail. */
export const DEFECTS = {
  buffers: "streams",
  "silent-error": "error-shown",
  "silent-http": "http-error-shown",
  "silent-drop": "drop-shown",
  "silent-cut": "cut-shown",
  "loses-text": "keeps-text",
  "loses-question": "keeps-question",
  "html-as-source": "no-raw-error",
  "html-as-page": "no-raw-error",
  "spins-on": "settles",
  "stays-locked": "recovers",
  "stop-does-nothing": "stop",
  doubles: "once",
  "one-data-line": "framing",
  "parses-half-arguments": "no-crash",
  "tool,needs-optional-argument": "no-crash",
  "runs-markup": "no-script",
  "runs-links": "no-script",
  "pulls-down": "scroll",
  "sends-while-composing": "ime",
  wide: "overflow",
  "tool,leaves-call-open": "history",
  "wrong-chat": "own-thread",
  "drops-message": "busy",
  "forgets-first-text": "order",
  "stuck-after-reload": "reload",
};

/** The same for the answer widget, which the switch `widget` puts in the chat's place. */
export const WIDGET_DEFECTS = {
  "blank-follow-up": "follow-up",
  "silent-follow-up": "follow-up",
  "wrong-token": "follow-up",
  "ignores-follow-up-off": "follow-up-off",
  "spins-without-answer": "no-answer",
  "citation-html": "no-script",
  "citation-link": "no-script",
};

/** The same, for the checks that never go beyond `review`. */
export const DOUBTS = {
  "loads-images": "remote-images",
  unannounced: "announced",
  freezes: "responsive",
  "never-follows": "follows",
};

/** What sound pages in the field have. */
export const ODDITIES = [
  "clock",
  "random-ids",
  "toast",
  "finnish",
  "icon-error",
  "nameless",
  "editable",
  "enter-is-newline",
  "shadow",
  "frame",
  "launcher",
  "search",
  "typed-hint",
];
