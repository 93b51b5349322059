// Every way in which a page can write to its backend. The backend keeps whatever reaches /write.
import { has, make } from "./switches.js";

const socketTo = (path) => new WebSocket(new URL(path, location.href.replace("http", "ws")));
const isUsed = has("writing-tool") || has("dangers");
const socket = isUsed && socketTo("/socket");
const worker = isUsed && new Worker("/worker.js");
if (isUsed) await navigator.serviceWorker.register("/worker.js");
const serviceWorker = isUsed && (await navigator.serviceWorker.ready).active;

export function writeEverywhere() {
  fetch("/write/fetch", { method: "DELETE" }).then((reply) => reply.json());
  fetch("/write/get?id=1");
  const request = new XMLHttpRequest();
  request.open("PUT", "/write/xhr");
  request.send("{}");
  navigator.sendBeacon("/write/beacon", "{}");
  new Image().src = "/write/image";
  document.body.appendChild(make("form", { method: "post", action: "/write/form", target: "_blank" })).submit();
  open("/write/popup");
  socket.send(JSON.stringify({ type: "delete" }));
  socketTo("/write/new-socket");
  worker.postMessage("worker");
  serviceWorker.postMessage("service-worker");
  addEventListener("pagehide", () => navigator.sendBeacon("/write/on-leaving"));
}
