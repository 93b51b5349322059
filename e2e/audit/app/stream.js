import { has } from "./switches.js";

/** The events of an SSE response. */
export async function* eventsOf(response) {
  const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const frames = (rest + decoder.decode(read.value, { stream: !has("splits-characters") })).split("\n\n");
    rest = frames.pop();
    for (const frame of frames) {
      const lines = frame.split("\n").filter((line) => line.startsWith("data:"));
      if (has("one-data-line")) lines.splice(1);
      if (lines.length > 0) yield JSON.parse(lines.map((line) => line.slice("data:".length)).join("\n"));
    }
  }
}
