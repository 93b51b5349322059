import type { FrameStyle } from "../stream/frames.js";
import { AT, type At, type FaultKind } from "./fault.js";
import { countAt, typeAt } from "./places.js";

export const UNCHANGED = "Shows the same answer as without the fault.";
export const REJECTED = "Shows an error, keeps what came before it, and unlocks the composer.";

function styled(style: FrameStyle): FaultKind["deliver"] {
  return (_, delivery) => ({ style: { ...delivery.style, ...style } });
}

export const split: FaultKind = {
  name: "split",
  group: "awkward",
  description: "Every frame arrives in two reads, cut inside a multi-byte character or inside the JSON.",
  goodUi: "Shows the same answer as without the fault, with no replacement characters.",
  deliver: () => ({ split: true }),
};

export const multiline: FaultKind = {
  name: "multiline",
  group: "awkward",
  description: "Each event is spread over several `data:` lines.",
  goodUi: UNCHANGED,
  deliver: styled({ multiline: true }),
};

export const comments: FaultKind = {
  name: "comments",
  group: "awkward",
  description: "SSE comments between frames and inside them.",
  goodUi: UNCHANGED,
  deliver: styled({ comments: true }),
};

export const named: FaultKind = {
  name: "named",
  group: "awkward",
  description: "Each frame has an `event: message` line.",
  goodUi: UNCHANGED,
  deliver: styled({ named: true }),
};

export const crlf: FaultKind = {
  name: "crlf",
  group: "illegal",
  description: "Lines end in CRLF, which SSE allows and AG-UI does not.",
  goodUi: "Shows the answer or an error, and never an endless spinner.",
  deliver: styled({ crlf: true }),
};

export const badJson: FaultKind<At> = {
  name: "bad-json",
  group: "illegal",
  description: "One frame holds half of an event's JSON. The rest of the run follows.",
  goodUi: REJECTED,
  value: AT,
  needs: typeAt,
  rewrite(run, at) {
    const index = countAt(run, at);
    const { event = { type: "RAW", event: {} }, gap = 0 } = run[index] ?? {};
    const json = JSON.stringify(event);
    return run.toSpliced(index, 0, { event, gap, silence: 0, data: json.slice(0, json.length >>> 1) });
  },
};

export const done: FaultKind = {
  name: "done",
  group: "illegal",
  description: "A closing `data: [DONE]`, as OpenAI's streams have.",
  goodUi: "Keeps the finished answer, whether or not it reports the extra frame.",
  deliver: () => ({ trailer: "[DONE]" }),
};
