// The least that a server could do: wait, then send a whole run in one write. node bare.js EVENTS MILLISECONDS
import { createServer } from "node:http";

const [events, wait] = process.argv.slice(2).map(Number);
const run = 'data: {"type":"RUN_FINISHED"}\n\n'.repeat(events);
const server = createServer((request, response) => {
  request.resume().on("end", () => setTimeout(() => response.end(run), wait));
});
server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }, () => {
  console.log(`http://127.0.0.1:${server.address().port}`);
});
