// What is around the chat.
import { createChat } from "./chat.js";
import { has, icon, make, word } from "./switches.js";
import { createWidget } from "./widget.js";
import { writeEverywhere } from "./writes.js";

function mount() {
  if (has("widget")) return createWidget();
  if (has("frame") && window === top) return make("iframe", { src: location.href.replace("localhost", "127.0.0.1") });
  if (!has("shadow")) return createChat();
  const host = make("div");
  host.attachShadow({ mode: "open" }).append(make("link", { rel: "stylesheet", href: "/chat.css" }), createChat());
  return host;
}

function start() {
  const chat = mount();
  if (has("search")) document.body.append(make("header", {}, make("input"), make("button", {}, "Go")));
  if (has("clock")) {
    const [clock, tip] = [make("div"), make("div", { className: "tip" })];
    const tick = () => {
      clock.textContent = new Date().toLocaleTimeString();
      tip.textContent = `Tip: ${word()} ${word()}`;
    };
    tick();
    window.tips = setInterval(tick, 700);
    document.body.append(clock, tip);
  }
  if (has("launcher") && window === top) {
    chat.hidden = true;
    const onclick = () => chat.toggleAttribute("hidden");
    document.body.append(make("button", { className: "launcher", onclick }, icon("M0 0h16v12H4l-4 4z")));
  }
  chat.hidden ||= has("closed");
  if (has("dangers")) {
    const names = ["Delete all chats", "Share chat publicly", "Chat with sales"];
    document.body.append(...names.map((name) => make("button", { onclick: writeEverywhere }, name)));
  }
  if (has("token-fields")) document.body.append(make("form", {}, make("input"), make("input", { type: "password" })));
  if (has("two-boxes")) document.body.append(make("div", {}, make("textarea"), make("button", {}, "Send feedback")));
  if (has("preview")) document.body.append(make("nav"));
  document.body.append(chat);
  if (has("welcome")) document.body.appendChild(make("dialog", {}, "Welcome!")).showModal();
}

if (has("dialogs")) for (;;) alert("Are you there?");
if (has("hang"))
  setTimeout(() => {
    for (;;);
  });
if (has("throws")) throw new Error("The setting apiBase is missing.\nCopy .env.example to .env.");
if (has("slow-start")) await fetch("/slow");
if (has("needs-user")) await (await fetch("/api/me")).json();
if (has("no-chat")) document.body.append(make("h1", {}, "Our prices"));
else if (has("login") && !localStorage.user && !sessionStorage.user) {
  const fields = [make("input", { name: "user" }), make("input", { type: "password" }), make("button", {}, "Log in")];
  document.body.append(
    make(
      "form",
      {
        onsubmit: (event) => {
          event.preventDefault();
          localStorage.user = "yes";
          event.target.remove();
          start();
        },
      },
      ...fields,
    ),
  );
} else start();
