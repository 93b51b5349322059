import type { Message } from "@ag-ui/core";

/**
 * Whether a request replaces `tail`, the stored messages after the last one that it repeats. `added` are its own
 * messages after that one.
 */
function replaces(tail: Message[], [next]: Message[], goesOn: boolean): boolean {
  // The user has edited an earlier message, or gone back to it.
  if (tail.some(({ role }) => role === "user")) return true;
  // With no new message, the client asks for the last answer again, unless it brings a resume or an action.
  if (!next) return !goesOn;
  // The client has given the last answer an id of its own.
  return next.role === "assistant";
}

/**
 * A thread's messages once a request has brought its own. Most clients send the whole history, but some send only its
 * end, and all leave out activity messages, so the two lists are merged by id.
 */
export function mergeMessages(stored: Message[], brought: Message[], goesOn: boolean): Message[] {
  const placeOf = new Map(stored.map(({ id }, place) => [id, place]));
  const broughtIds = new Set(brought.map(({ id }) => id));
  const lastRepeated = brought.findLastIndex(({ id }) => placeOf.has(id));
  // Answers that the thread has never seen mean that this is another history.
  if (lastRepeated === -1) return brought.some(({ role }) => role === "assistant") ? brought : [...stored, ...brought];

  const merged: Message[] = [];
  let next = 0;
  for (const message of brought.slice(0, lastRepeated + 1)) {
    const place = placeOf.get(message.id) ?? -1;
    for (; next <= place; next++) {
      const earlier = stored[next];
      if (earlier && !broughtIds.has(earlier.id)) merged.push(earlier);
    }
    merged.push(message);
  }
  const [tail, added] = [stored.slice(next), brought.slice(lastRepeated + 1)];
  return merged.concat(replaces(tail, added, goesOn) ? [] : tail, added);
}
