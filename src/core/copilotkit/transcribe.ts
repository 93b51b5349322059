import * as z from "zod";
import { isText } from "../faults/places.js";
import { agentRoute } from "../routes/agent.js";
import { type HttpReply, type MockRequest, parseBody, readFields } from "../routes/http.js";
import { runScenario } from "../scenarios/scenario.js";
import type { ScenarioIndex } from "../scenarios/scenario-index.js";
import { freshIds } from "../text/ids.js";
import { CopilotKitRefusal, jsonReply } from "./replies.js";

/** The scenario whose text every recording is heard as. */
const TRANSCRIPTION = "transcription";

const Encoded = z.object({ audio: z.string().min(1, "base64 audio"), mimeType: z.string() });

interface Audio {
  size: number;
  type: string;
}

async function uploadedAudio(bytes: Uint8Array, contentType: string): Promise<Audio> {
  const form = new Response(new Uint8Array(bytes), { headers: { "Content-Type": contentType } }).formData();
  const audio = (await form.catch(() => undefined))?.get("audio");
  if (audio && typeof audio !== "string") return audio;
  throw new CopilotKitRefusal(
    400,
    "invalid_request",
    'The form has no file "audio". Send the recording in that field.',
  );
}

function encodedAudio(body: string): Audio {
  const { audio, mimeType } = readFields(Encoded, parseBody(body), '{"audio": "AAAA", "mimeType": "audio/webm"}');
  try {
    // The audio may come as a data URL.
    return { size: atob(audio.slice(audio.indexOf(",") + 1)).length, type: mimeType };
  } catch {
    throw new CopilotKitRefusal(400, "invalid_request", '"audio" is not base64. Encode the recording\'s bytes.');
  }
}

function cannedText({ entries, bundled }: ScenarioIndex, request: MockRequest): string {
  const script = entries.get(TRANSCRIPTION)?.scenario.script ?? bundled.get(TRANSCRIPTION)?.script;
  const turn = { ...agentRoute.read({ messages: [] }, {}, freshIds), request };
  return [...(script ? runScenario(script, { turn, newId: freshIds }) : [])]
    .map((output) => (typeof output === "object" && isText(output) ? output.delta : ""))
    .join("")
    .trim();
}

/** A form's `bytes` are needed, because its body as text has lost those of the audio. */
export async function transcribe(
  request: MockRequest,
  bytes: Uint8Array | undefined,
  scenarios: ScenarioIndex,
): Promise<HttpReply> {
  const contentType = String(request.headers["content-type"]);
  const isForm = /^multipart\//i.test(contentType);
  const { size, type } = isForm && bytes ? await uploadedAudio(bytes, contentType) : encodedAudio(request.body);
  return jsonReply({ text: cannedText(scenarios, request), size, type });
}
