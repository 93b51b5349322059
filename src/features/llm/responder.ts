import { isRecord } from "../../core/data/json.js";
import type { InstalledResponder } from "../../core/engine/choose.js";
import type { Turn } from "../../core/routes/turn.js";
import type { Choice } from "../../core/scenarios/matching.js";
import { awaited } from "../../core/steps/context.js";
import { respondInCode } from "../../core/steps/play.js";
import { packagePath } from "../../node/files.js";
import type { LlmSettings } from "./chat.js";
import { modelsId } from "./ids.js";

/** The bundled fixtures' phrases only stand in for a model that picks a tool, so they give way to a real one. */
function isFixturePhrase({ by, responder }: Choice): boolean {
  return by === "words" && "source" in responder && responder.source.startsWith(packagePath("responses/ui/"));
}

/** A model sends no interrupts, so the answer to one is not for it. */
function isResume({ continuation }: Turn): boolean {
  return continuation?.status !== undefined;
}

/** Whether the prompt has only triggers and no attachment. Endpoints refuse such an empty question. */
function isBlank({ prompt, messages, continuation }: Turn): boolean {
  const content = messages.findLast(({ role }) => role === "user")?.content;
  const hasAttachment = Array.isArray(content) && content.some((part) => isRecord(part) && part.type !== "text");
  return !prompt && !continuation && !hasAttachment;
}

/** The model, which takes the turns that no scenario matches. */
export function modelResponder(settings: LlmSettings): InstalledResponder {
  return {
    name: "llm",
    live: true,
    claim(turn, choice) {
      if (isFixturePhrase(choice)) return { why: "a fixture's phrase" };
      if (choice.by !== "nothing" || isResume(turn) || isBlank(turn)) return undefined;
      const isOwn = turn.continuation?.ids.some((id) => modelsId(id) !== undefined);
      return isOwn ? { why: "continues" } : { why: choice.why, warning: choice.warning };
    },
    respond: respondInCode(function* (context, services) {
      const { converse } = yield* awaited(() => import("./converse.js"));
      yield* converse(settings, context, services);
    }),
  };
}
