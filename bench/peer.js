// Serves the events in a file with the peer's library: node peer.js EVENTS.json DELAY_MS
import { readFileSync } from "node:fs";
import { AGUIMock } from "@copilotkit/aimock/agui";

const [file, delay] = process.argv.slice(2);
const mock = new AGUIMock({ port: 0 });
mock.onRun("bench", JSON.parse(readFileSync(file, "utf8")), Number(delay));
console.log(await mock.start());
