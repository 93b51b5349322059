// A chat with no fault, until a switch gives it one.
import { eventsOf } from "./stream.js";
import { has, icon, make, word } from "./switches.js";
import { writeEverywhere } from "./writes.js";

const WORDS = has("finnish")
  ? { send: "Lähetä", stop: "Keskeytä", error: "Jokin meni pieleen." }
  : { send: "Send", stop: "Stop", error: "Something went wrong. <b>Try again.</b>" };
const stops = { type: "array", items: { type: "string" } };
const TOOL = {
  name: "show_route",
  description: "Shows a route.",
  parameters: { type: "object", properties: { stops } },
};

export function createChat() {
  const thread = make("div", { className: "thread" });
  const spinner = make("div", { className: "spinner", hidden: true });
  const status = make("div");
  const box = has("editable") ? make("div", { contentEditable: "true" }) : make(has("input") ? "input" : "textarea");
  const log = make("pre", { className: "log", hidden: !has("event-log") });
  const plus = has("labelled-icon") ? [make("span", { role: "img", ariaLabel: "plus" }, icon("M0 7h16v2H0z"))] : [];
  const newChat = make("button", { onclick: startNewChat }, ...plus, "New chat");
  // A list of conversations, in no landmark, that shows the newest words of the one that is answering.
  const list = make("div", { className: "chat-list", hidden: !has("chat-list") });
  const send = make("button", { onclick: submit }, has("nameless") ? icon("M0 0l16 8-16 8z") : WORDS.send);
  const stop = make("button", { hidden: true }, has("nameless") ? icon("M2 2h12v12H2z") : WORDS.stop);
  const composer = make("div", { className: "composer" }, box, send, stop);
  const chat = make("div", { className: has("wide") ? "chat wide" : "chat" });
  chat.append(make("div", {}, newChat), thread, spinner, status, composer, log, list);
  const text = has("editable") ? "textContent" : "value";
  const messages = [];
  const stored = has("stuck-after-reload") ? sessionStorage : {};
  let isLocked = stored.isRunning === "true";
  let threadId = has("makes-thread") ? undefined : "thread";
  let current;

  const starter = () => make("p", { className: "starter error" }, `Ask about ${word()} ${word()}`);
  if (has("starters")) thread.append(starter(), starter(), starter(), starter());
  box.className = "box";
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || has("enter-is-newline") || (event.isComposing && !has("sends-while-composing")))
      return;
    event.preventDefault();
    submit();
  };

  function startNewChat() {
    if (!has("wrong-chat") && !has("chat-list")) current?.abort();
    thread.replaceChildren();
    messages.length = 0;
  }

  function add(className, content) {
    const element = thread.appendChild(make("p", { className }, content));
    if (has("clock")) thread.append(make("small", {}, new Date().toISOString()));
    if (has("random-ids")) thread.append(make("small", {}, Math.random().toString(36).slice(2, 8)));
    return element;
  }

  function write(element, content) {
    const follows = has("pulls-down") || thread.scrollHeight - thread.scrollTop - thread.clientHeight < 40;
    element.textContent = content;
    list.textContent = content.split("\n").at(-1);
    if (has("wrong-chat") && !element.isConnected) thread.append(element);
    if (has("runs-markup")) element.innerHTML = content;
    for (const [, image, label, address] of content.matchAll(/(!?)\[([\w ]+)\]\((\S+)\)/g)) {
      if (image && has("loads-images")) element.append(make("img", { src: address }));
      if (!image && has("runs-links")) element.append(make("a", { href: address }, label));
    }
    if (follows && !has("never-follows")) thread.scrollTop = thread.scrollHeight;
  }

  function showInTip(message) {
    clearInterval(window.tips);
    document.querySelector(".tip").textContent = message;
  }

  function showError(message = WORDS.error) {
    const role = has("unannounced") ? null : "alert";
    const error = make("div", { className: "error", role }, has("icon-error") ? icon("M8 0l8 16H0z") : message);
    if (has("html-as-page")) error.innerHTML = message;
    if (has("pulsing-error")) error.prepend(make("div", { className: "pulse" }));
    if (has("error-in-tip")) return showInTip(message);
    if (has("error-on-top")) thread.prepend(error);
    else thread.append(error);
    if (has("needs-retry")) {
      const onclick = () => {
        const content = messages.pop().content;
        retry.remove();
        isLocked = false;
        ask(content);
      };
      const retry = thread.appendChild(make("button", { onclick }, "Retry"));
    }
    if (!has("toast")) return;
    error.classList.add("toast");
    setTimeout(() => error.remove(), 600);
  }

  async function typeHint() {
    const hint = thread.appendChild(make("small"));
    for (const letter of "Anything else that you wish to know?") {
      hint.textContent += letter;
      await new Promise((go) => setTimeout(go, 12));
    }
  }

  function showWorking(isWorking) {
    newChat.hidden = isWorking && has("new-chat-waits");
    if (has("random-status")) status.textContent = isWorking ? `${word()} ${word()}` : "";
    [spinner.hidden, stop.hidden, send.hidden] = [!isWorking, !isWorking || has("no-stop"), isWorking];
  }

  /** Resolves to how the run ended. */
  async function read(response, run) {
    let [said, args, tool, behind] = ["", "", "", ""];
    for await (const event of eventsOf(response)) {
      if (has("event-log")) log.append(make("div", {}, JSON.stringify(event)));
      if (event.type === "TEXT_MESSAGE_START") said = said && !has("forgets-first-text") ? `${said}\n` : "";
      if (event.type === "TEXT_MESSAGE_END" && has("one-behind")) write(run.answer, said);
      if (/^TEXT_MESSAGE_(CONTENT|CHUNK)$/.test(event.type)) {
        if (has("refuses-empty-delta") && event.delta === "") throw new Error("Delta must not be an empty string");
        behind = said;
        said += event.delta;
        run.id = event.messageId;
        run.answer ??= add("answer", "");
        const shown = has("shows-start") ? said.slice(0, 30) : has("one-behind") ? behind : said;
        if (!has("buffers") && !has("shows-nothing")) write(run.answer, shown);
        if (has("freezes") && said.length === 2000) for (const end = Date.now() + 2500; Date.now() < end; );
      }
      if (event.type === "TEXT_MESSAGE_START") run.began = Date.now();
      if (event.type === "MESSAGES_SNAPSHOT" && has("loses-quick-answer") && Date.now() - run.began < 400)
        run.answer.remove();
      if (event.type === "MESSAGES_SNAPSHOT" && has("doubles") && event.messages.at(-1).id !== run.id)
        add("answer", said);
      if (event.type === "TOOL_CALL_START") {
        tool = event.toolCallName;
        run.waiting = thread.appendChild(make("div", { className: "pulse" }));
      }
      if (event.type === "TOOL_CALL_ARGS") args += event.delta;
      if (event.type === "TOOL_CALL_ARGS" && has("parses-half-arguments")) draw(() => JSON.parse(args));
      if (event.type === "TOOL_CALL_END" && tool === TOOL.name) {
        draw(() => add("card", (has("needs-optional-argument") ? JSON.parse(args).stops : ["a route"]).join(" to ")));
        if (has("writing-tool")) writeEverywhere();
        const call = { id: event.toolCallId, type: "function", function: { name: tool, arguments: args } };
        messages.push({ id: crypto.randomUUID(), role: "assistant", toolCalls: [call] });
        const result = { id: crypto.randomUUID(), role: "tool", toolCallId: call.id, content: "Shown." };
        if (!has("leaves-call-open")) messages.push(result);
      }
      if (event.type === "TOOL_CALL_END") run.waiting.remove();
      while (event.type === "RUN_ERROR" && has("freezes-on-error"));
      if (event.type === "RUN_ERROR") list.textContent = event.message;
      if (event.type === "RUN_ERROR") return "error";
      if (event.type === "RUN_FINISHED") {
        if (has("buffers") && said) write(run.answer, said);
        return "finished";
      }
    }
    return "cut";
  }

  /** As in React, an exception while drawing takes the whole page away. */
  function draw(card) {
    try {
      card();
    } catch (error) {
      document.body.replaceChildren();
      reportError(error);
    }
  }

  async function request(run, signal) {
    threadId ??= (await (await fetch("/api/threads", { method: "POST" })).json()).id.toString();
    const input = { threadId, runId: crypto.randomUUID(), messages, tools: has("tool") ? [TOOL] : [] };
    if (has("question-in-state")) Object.assign(input, { messages: [], state: { question: messages.at(-1).content } });
    const body = JSON.stringify(has("own-server") ? { say: messages.at(-1)?.content ?? box[text] } : input);
    const response = await fetch("/api/chat", { method: "POST", body, signal });
    if (response.ok) return read(response, run);
    if (has("html-as-source") || has("html-as-page")) run.message = await response.text();
    return "http";
  }

  function submit() {
    const content = box[text].trim();
    if (isLocked && has("drops-message") && !spinner.hidden) box[text] = "";
    if (!content || isLocked) return;
    if (has("keeps-draft")) return request({});
    box[text] = "";
    return ask(content);
  }

  async function ask(content) {
    for (const starter of thread.querySelectorAll(".starter")) starter.remove();
    messages.push({ id: crypto.randomUUID(), role: "user", content });
    const [question, aborter, run] = [add("question", content), new AbortController(), {}];
    stop.onclick = () => has("stop-does-nothing") || aborter.abort();
    for (const unfinished of has("drops-text-later") ? thread.querySelectorAll(".unfinished") : []) unfinished.remove();
    [isLocked, stored.isRunning, current] = [true, true, aborter];
    showWorking(true);
    const attempt = () => request(run, aborter.signal).catch(() => (aborter.signal.aborted ? "stopped" : "drop"));
    let ending = await attempt();
    if (ending === "http" && has("retries")) ending = await new Promise((go) => setTimeout(go, 1500)).then(attempt);

    const hasFailed = ending !== "finished" && ending !== "stopped";
    const isSilentNow = hasFailed && has("silent-once") && (await (await fetch("/count")).json()) === 1;
    const isOnShow = question.isConnected || has("wrong-chat");
    if (hasFailed && isOnShow && !has(`silent-${ending}`) && !isSilentNow) showError(run.message);
    if (hasFailed) run.answer?.classList.add("unfinished");
    if (ending === "stopped" && has("shows-abort") && question.isConnected) showError(aborter.signal.reason.message);
    if (!has("card-spins")) run.waiting?.remove();
    if (has("preview")) document.querySelector("nav").textContent = run.answer?.textContent.slice(0, 20);
    if (ending === "stopped" && has("types-on")) setInterval(() => run.answer.append(" and more"), 50);
    if (hasFailed && has("loses-text")) run.answer?.remove();
    if (ending === "http" && has("loses-question")) question.remove();
    isLocked = (ending === "drop" && has("stays-locked")) || (hasFailed && has("needs-retry"));
    stored.isRunning = false;
    if (ending === "cut" && has("busy-after-cut")) return;
    showWorking(false);
    if (has("typed-hint")) typeHint();
    spinner.hidden = !(ending === "error" && has("spins-on"));
  }

  return chat;
}
