// It runs as a worker and as a service worker, and writes when it is told to.
const socket = self.registration ? undefined : new WebSocket(new URL("/socket", location.href.replace("http", "ws")));

addEventListener("message", ({ data: name }) => {
  fetch(`/write/${name}`, { method: "POST" });
  socket?.send(name);
});
