import * as z from "zod";
import { isRecord } from "../data/json.js";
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

function uploadedAudio({ form: { audio } = {} }: MockRequest): Audio {
  if (isRecord(audio)) return { size: Number(audio.size), type: String(audio.type) };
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

export function transcribe(request: MockRequest, scenarios: ScenarioIndex): HttpReply {
  const isForm = /^multipart\//i.test(String(request.headers["content-type"]));
  const { size, type } = isForm ? uploadedAudio(request) : encodedAudio(request.body);
  return jsonReply({ text: cannedText(scenarios, request), size, type });
}
