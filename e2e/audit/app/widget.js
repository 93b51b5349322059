// An answer widget with no fault, until a switch gives it one.
import { eventsOf } from "./stream.js";
import { has, make } from "./switches.js";

function sourceOf({ title, clickUri }) {
  const link = make("a", /^https?:/.test(clickUri) || has("citation-link") ? { href: clickUri } : {});
  link[has("citation-html") ? "innerHTML" : "textContent"] = title;
  return make("li", {}, link);
}

export function createWidget() {
  const search = make("input", { type: "search", className: "box", placeholder: "Search the help centre" });
  const followUp = make("input", { className: "box", placeholder: "Ask a follow-up", hidden: true });
  const thread = make("div", { className: "thread" });
  const spinner = make("div", { className: "spinner", hidden: true });
  let conversation = {};
  let current;

  async function read(response, answer) {
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    for await (const event of eventsOf(response)) {
      const follows = thread.scrollHeight - thread.scrollTop - thread.clientHeight < 40;
      if (event.type === "RUN_STARTED") conversation.conversationId = event.threadId;
      if (event.name === "header") conversation = { ...event.value, ...conversation };
      if (event.name === "citations") thread.append(make("ul", {}, ...event.value.citations.map(sourceOf)));
      if (/^TEXT_MESSAGE_(CONTENT|CHUNK)$/.test(event.type)) answer.textContent += event.delta;
      if (follows) thread.scrollTop = thread.scrollHeight;
      if (event.type === "RUN_FINISHED") return event.result.completionReason === "ANSWERED";
      if (event.type === "RUN_ERROR") break;
    }
    throw new Error("The run did not finish.");
  }

  async function ask(route, fields) {
    current?.abort();
    current = new AbortController();
    const { signal } = current;
    const answer = make("p", { hidden: route === "follow-up" && has("blank-follow-up") });
    thread.append(make("p", { className: "question" }, fields.q), answer);
    spinner.hidden = false;
    try {
      const request = { method: "POST", body: JSON.stringify(fields), signal };
      const isAnswered = await read(await fetch(`/orgs/help/agents/main/${route}`, request), answer);
      if (!isAnswered && has("spins-without-answer")) return;
      if (!isAnswered) answer.textContent = "We found nothing on that.";
      followUp.hidden = !(conversation.followUpEnabled || has("ignores-follow-up-off"));
    } catch {
      if (signal.aborted) return;
      const isSilent = route === "follow-up" && has("silent-follow-up");
      if (!isSilent) thread.append(make("p", { className: "error", role: "alert" }, "Something went wrong."));
    }
    spinner.hidden = true;
  }

  const onEnter = (act) => (event) => event.key === "Enter" && !event.isComposing && act();
  search.onkeydown = onEnter(() => {
    [conversation, followUp.hidden] = [{}, true];
    thread.replaceChildren();
    ask("answer", { q: search.value });
  });
  followUp.onkeydown = onEnter(() => {
    const { conversationId, conversationToken } = conversation;
    ask("follow-up", {
      q: followUp.value,
      conversationId,
      conversationToken: has("wrong-token") ? "stale" : conversationToken,
    });
    followUp.value = "";
  });
  const row = (box) => make("div", { className: "composer" }, box);
  return make("div", { className: "chat" }, row(search), thread, spinner, row(followUp));
}
