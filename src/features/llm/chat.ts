import { createParser } from "eventsource-parser";
import * as z from "zod";
import { isRecord, parseOrText } from "../../core/data/json.js";
import { causeOf } from "../../core/text/messages.js";
import { hideSettings } from "../../node/secrets.js";

export interface LlmSettings {
  /** Of chat completions. */
  url: URL;
  key: string;
  /** For messages. */
  keyVariable: string;
  model: string;
  /** The longest silence, in milliseconds. */
  timeout: number;
}

/** Ends the run with a RUN_ERROR. */
export class ModelError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

const Text = z.string().nullish();
const CallDelta = z.object({
  index: z.number().nullish(),
  id: Text,
  function: z.object({ name: Text, arguments: Text }).nullish(),
});
const Delta = z.object({
  content: Text,
  refusal: Text,
  reasoning_content: Text,
  reasoning: Text,
  tool_calls: z.array(CallDelta).nullish(),
});
const Chunk = z.object({
  error: z.unknown().optional(),
  choices: z.array(z.object({ delta: Delta.nullish(), finish_reason: Text })).nullish(),
});

export type CallDelta = z.output<typeof CallDelta>;
export type Delta = z.output<typeof Delta> & { finish?: string | null };

/** The endpoint's own words. */
function wordsOf(body: unknown): string {
  if (isRecord(body)) return wordsOf(body.error ?? body.message ?? body.detail ?? JSON.stringify(body));
  return typeof body === "string" ? body.replace(/\s+/g, " ").trim() : JSON.stringify(body);
}

function refusalOf({ status, headers }: Response, { keyVariable }: LlmSettings): [code: string, message: string] {
  if (status === 401 || status === 403) {
    return ["LLM_UNAUTHORIZED", `The model's endpoint refused the key (HTTP ${status}). Check ${keyVariable}.`];
  }
  if (status !== 429) return ["LLM_HTTP_ERROR", `The model's endpoint answered HTTP ${status}.`];
  const seconds = /^\d+$/.exec(headers.get("retry-after") ?? "")?.[0];
  const when = seconds ? `in ${seconds} s` : "later";
  return ["LLM_RATE_LIMITED", `The model's rate limit or quota is used up (HTTP 429). Try again ${when}.`];
}

/** One streamed completion. Throws a ModelError. Aborting `signal` ends the request. */
export async function* complete(settings: LlmSettings, body: object, signal: AbortSignal): AsyncGenerator<Delta> {
  const { url, key, model, timeout } = settings;
  const hide = hideSettings(
    [
      ["key", key],
      ["url", url.href],
    ],
    "all",
  );
  const failure = (code: string, message: string, said = ""): ModelError =>
    new ModelError(code, said ? `${message} It said: ${hide(said).slice(0, 400)}` : message);
  const broken = (how: string, said?: string): ModelError =>
    failure("LLM_BROKEN_STREAM", `The model's stream is broken: ${how}.`, said);

  // Only waiting for the model counts, and not the time that a paused run holds us.
  async function inTime<T>(work: Promise<T>, explain: (cause: string) => ModelError): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const late = failure(
      "LLM_TIMEOUT",
      `Timeout: the model sent nothing for ${timeout} ms. To wait longer, set LLM_TIMEOUT.`,
    );
    try {
      return await Promise.race([work, new Promise<never>((_, reject) => (timer = setTimeout(reject, timeout, late)))]);
    } catch (error) {
      throw error === late ? late : explain(hide(causeOf(error)));
    } finally {
      clearTimeout(timer);
    }
  }

  const request = fetch(url, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json", accept: "text/event-stream" },
    body: JSON.stringify({ model, stream: true, ...body }),
    redirect: "manual",
    signal,
  });
  const response = await inTime(request, (cause) =>
    failure("LLM_UNREACHABLE", `The model's endpoint at ${url.origin} cannot be reached: ${cause}.`),
  );
  if (!response.ok || !response.body || /html|\/json/.test(response.headers.get("content-type") ?? "")) {
    const said = wordsOf(parseOrText(await inTime(response.text(), broken).catch(() => "")));
    throw response.ok
      ? broken("the reply is not an event stream", said)
      : failure(...refusalOf(response, settings), said);
  }

  const frames: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => frames.push(data.trim()) });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let finished = false;
  for (let done = false; !done; ) {
    const read = await inTime(reader.read(), (cause) => broken(`the connection was lost (${cause})`));
    done = read.done;
    // Some endpoints leave out the blank line after their last frame.
    parser.feed(read.value ?? "\n\n");
    for (const frame of frames.splice(0).filter(Boolean)) {
      if (frame === "[DONE]") return;
      const { data: chunk } = Chunk.safeParse(parseOrText(frame));
      if (!chunk) throw broken("a frame is not the JSON of a chat completion chunk", frame);
      if (chunk.error) throw broken("it ended with an error", wordsOf(chunk.error));
      const [choice] = chunk.choices ?? [];
      finished ||= Boolean(choice?.finish_reason);
      if (choice) yield { ...choice.delta, finish: choice.finish_reason };
    }
  }
  if (!finished) throw broken("it ended before the answer did");
}
