import { once } from "node:events";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import express from "express";
import { WebSocketServer } from "ws";

/** Serves the chat in app/. Its own backend keeps what it is sent, and hands that to a mock if it has one's port. */
export async function serveApp({ backendPort = 0, policy = "" } = {}) {
  const received = [];
  const app = express();
  if (policy) app.use((_, response, next) => response.set("Content-Security-Policy", policy) && next());
  app.use(express.static(fileURLToPath(new URL("app", import.meta.url))));
  let count = 0;
  app.get("/count", (_, response) => response.json(++count));
  app.get("/slow", (_, response) => setTimeout(() => response.end(), 12_000));
  const threads = [];
  app.post("/api/threads", (_, response) => response.json({ id: threads.push("made") }));
  const writes = new Set();
  app.use("/write", (request, response) => {
    writes.add(request.path);
    response.json({});
  });
  app.post("/api/chat", express.json({ type: () => true }), async (request, response) => {
    received.push(request.body);
    if (!backendPort) return response.status(500).end();
    const aborter = new AbortController();
    response.on("close", () => aborter.abort());
    const body = JSON.stringify({ messages: [{ id: "1", role: "user", content: request.body.say }] });
    await fetch(`http://localhost:${backendPort}/agent`, { method: "POST", body, signal: aborter.signal })
      .then((reply) => pipeline(Readable.fromWeb(reply.body), response.status(reply.status)))
      .catch(() => response.destroy());
  });
  const server = app.listen(0, "127.0.0.1");
  await once(server, "listening");
  const sockets = new WebSocketServer({ server }).on("connection", (socket, request) => {
    if (request.url !== "/socket") writes.add(request.url);
    socket.on("message", (message) => writes.add(`socket: ${message}`));
  });
  return {
    received,
    threads,
    writes,
    urlWith: (...switches) => `http://localhost:${server.address().port}/?with=${switches}`,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close();
      server.closeAllConnections();
    },
  };
}
