// The rules about what the mock tolerates in the body of a run, but AG-UI does not.
import { commandOf } from "../conversation/replies.js";
import { isRecord } from "../data/json.js";
import { hasKnownRole } from "../routes/turn.js";
import { show } from "../text/messages.js";
import { type Judged, type RequestRule, warning } from "./rule.js";

const REFUSE = "A real backend may refuse this body.";
const PART_TYPES = ["text", "image", "audio", "video", "document"];

/** A rule for the agent route, from a function that gives a sentence for each mistake. */
function bodyRule(name: string, description: string, mistakes: (turn: Judged["turn"]) => unknown[]): RequestRule {
  const find: RequestRule["find"] = ({ turn }) =>
    turn.route.history === "request"
      ? mistakes(turn).flatMap((one) => (typeof one === "string" ? warning(one) : []))
      : [];
  return { name, severity: "warning", description, find };
}

function partMistake(part: unknown, isAgUi0: boolean): string | undefined {
  const { type, source, url } = isRecord(part) ? part : {};
  if (!PART_TYPES.includes(String(type)) && !(isAgUi0 && type === "binary"))
    return `has the type ${show(type)}, which this version of AG-UI lacks. A real backend passes over it. Use one of ${PART_TYPES.join(", ")}.`;
  const address = isRecord(source) ? source.value : url;
  if (typeof address !== "string" || !address.startsWith("blob:")) return undefined;
  return "has a blob: URL, which no backend can fetch. Send the file's data, or upload it and send that URL.";
}

export const badPart = bodyRule(
  "bad-part",
  "A content part that the client's version of AG-UI does not have, or a `blob:` URL, which no backend can fetch.",
  ({ messages, isAgUi0 }) =>
    messages.flatMap(({ role, content }, place) =>
      (Array.isArray(content) && (role === "user" || role === "tool") ? content : []).map((part, index) => {
        const mistake = partMistake(part, isAgUi0);
        return mistake && `messages[${place}].content[${index}] ${mistake}`;
      }),
    ),
);

export const missingId = bodyRule(
  "missing-id",
  "No `threadId` or no `runId`. The mock makes one up.",
  ({ madeUp = [] }) => madeUp.map((field) => `The body has no ${field}, so one was made up. ${REFUSE}`),
);

function listMistake(field: string, list: unknown, key: string): string | undefined {
  if (list == null) return undefined;
  if (!Array.isArray(list)) return `${field} must be a list, but is ${show(list)}.`;
  const index = list.findIndex((item) => !isRecord(item) || typeof item[key] !== "string");
  return index < 0 ? undefined : `${field}[${index}] must be an object with a "${key}", but is ${show(list[index])}.`;
}

export const badField = bodyRule(
  "bad-field",
  "A role, a tool, a context entry, a tool message or a `resume` entry in a shape that AG-UI does not have.",
  ({ body, messages }) => {
    const stranger = messages.findIndex((message) => !hasKnownRole(message));
    const nameless = messages.findIndex((message) => message.role === "tool" && !message.toolCallId);
    const resume = Array.isArray(body.resume) ? body.resume.filter(isRecord) : [];
    const odd = resume.find(({ status }) => status !== "resolved" && status !== "cancelled");
    const answered = new Set(resume.map(({ interruptId }) => interruptId));
    return [
      listMistake("tools", body.tools, "name"),
      listMistake("context", body.context, "description"),
      stranger >= 0 &&
        `messages[${stranger}] has the role ${show(messages[stranger]?.role)}, which AG-UI lacks, so it was left out.`,
      nameless >= 0 && `messages[${nameless}] is a tool message, but has no toolCallId.`,
      odd && `The status of a resume must be "resolved" or "cancelled", but is ${show(odd.status)}.`,
      answered.size < resume.length && "The resume answers an interrupt twice, and only the last counts.",
    ].map((mistake) => mistake && `${mistake} ${REFUSE}`);
  },
);

export const commandResume = bodyRule(
  "command-resume",
  "An interrupt's reply in `forwardedProps.command.resume`, and not in `resume`.",
  ({ body }) => [
    !(Array.isArray(body.resume) && body.resume.length > 0) &&
      commandOf(body) &&
      `The interrupt was answered in forwardedProps.command.resume, where AG-UI has "resume: [{interruptId, status, payload}]". ${REFUSE}`,
  ],
);

export const otherProtocol = bodyRule(
  "other-protocol",
  "The fields of Vercel's AI SDK, which cannot read AG-UI.",
  ({ body }) => [
    (body.trigger === "submit-message" || body.trigger === "regenerate-message") &&
      "This request is from Vercel's AI SDK, which cannot read AG-UI. In assistant-ui, replace useChatRuntime() with useAgUiRuntime({ agent: new HttpAgent({ url }) }).",
  ],
);
