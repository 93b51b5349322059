// The one rule for whether a reply is a yes.
import { isRecord } from "../data/json.js";
import type { Reply } from "./replies.js";

/** The result that the mock gives a call whose approval was declined. */
export const DECLINED = { approved: false, status: "declined" };

/** True for a yes, false for a no, and undefined for a reply that is neither. */
export function verdictOf(reply: unknown): boolean | undefined {
  const said = isRecord(reply) ? (reply.approved ?? reply.accepted ?? reply.confirmed) : reply;
  if (typeof said === "boolean") return said;
  if (typeof said !== "string") return undefined;
  if (/^\s*(yes|true|approved?|accept(ed)?|confirm(ed)?)\W*$/i.test(said)) return true;
  return /^\s*(no|false|declined?|reject(ed)?|denied|deny|cancell?ed)\W*$/i.test(said) ? false : undefined;
}

/** Anything but a clear yes declines, and so does a cancelled interrupt or a tool that failed. */
export function isYes({ status = "resolved", reply, error }: Omit<Reply, "id">): boolean {
  return status === "resolved" && error === undefined && verdictOf(reply) === true;
}

/** For the journal, where the two runs of an approval have one prompt. */
export function replyInWords(given: Omit<Reply, "id">): "yes" | "no" | "other" {
  if (isYes(given)) return "yes";
  return given.status === "cancelled" || verdictOf(given.reply) === false ? "no" : "other";
}
