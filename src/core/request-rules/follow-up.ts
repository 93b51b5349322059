// The rules about a follow-up. No message quotes a token.
import { show } from "../text/messages.js";
import { error, type RequestRule, warning } from "./rule.js";

export const wrongToken: RequestRule = {
  name: "wrong-token",
  severity: "error",
  description: "A follow-up whose `conversationToken` is not the one that its answer gave. With none, a warning.",
  *find({ turn: { route, body }, seen }) {
    const given = seen?.header?.conversationToken;
    if (route.history !== "thread" || given === undefined || body.conversationToken === given) return;
    const fix = "A real backend refuses it. Send the conversationToken from the answer's header event.";
    yield body.conversationToken
      ? error(`conversationToken is not the one that this conversation's answer gave. ${fix}`)
      : warning(`conversationToken is missing. ${fix}`);
  },
};

export const followUpDisabled: RequestRule = {
  name: "follow-up-disabled",
  severity: "error",
  description: "A follow-up to an answer that switched them off.",
  *find({ turn: { route, threadId }, seen }) {
    if (route.history !== "thread" || seen?.header?.followUpEnabled !== false) return;
    yield error(
      `conversationId ${show(threadId)} names an answer whose header had followUpEnabled: false. A real backend refuses the follow-up. Offer none after such an answer.`,
    );
  },
};

export const unknownConversation: RequestRule = {
  name: "unknown-conversation",
  severity: "warning",
  description: "A follow-up whose `conversationId` the mock does not know. It is answered as turn 2, with no history.",
  *find({ turn: { route, threadId }, seen }) {
    if (route.history !== "thread" || seen) return;
    yield warning(
      `conversationId ${show(threadId)} is not known, so this follow-up is turn 2 with no history. A real backend refuses it. Send the threadId of an answer; the mock forgets its threads when it restarts.`,
    );
  },
};
