import { createParser } from "eventsource-parser";
import { hideSettings } from "../../core/credentials/hiding.js";
import { isRecord, parseOrText } from "../../core/data/json.js";
import { causeOf, show } from "../../core/text/messages.js";
import { Chunk, type Delta } from "./delta.js";

export interface LlmSettings {
  /** Of chat completions. */
  url: URL;
  key: string;
  /** For messages. */
  keyVariable: string;
  model: string;
  /** The longest silence, in milliseconds. */
  timeout: number;
  /** DeepSeek wants `reasoning_content` on every assistant message, and some other endpoints refuse the field. */
  wantsReasoning: boolean;
}

/** Ends the run with a RUN_ERROR. */
export class ModelError extends Error {
  readonly code: string;
  /** Set when the endpoint refused the request. */
  status?: number;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Values of `finish_reason`. Any other, such as `error` or `insufficient_system_resource`, is a failure. */
const COMPLETE = /^(stop|stop_sequence|end_turn|eos|eos_token|tool_calls?|tool_use|function_call)$/i;
const CUT_SHORT = /^(length|model_length|max_tokens|content_filter(:.*)?)$/i;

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

/**
 * One streamed completion. Returns its `finish_reason` if a limit or a filter cut it short, and throws a ModelError if it
 * failed. Aborting `signal` ends the request.
 */
export async function* complete(
  settings: LlmSettings,
  body: object,
  signal: AbortSignal,
): AsyncGenerator<Delta, string | undefined> {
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
    if (response.ok) throw broken("the reply is not an event stream", said);
    throw Object.assign(failure(...refusalOf(response, settings), said), { status: response.status });
  }

  const frames: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => frames.push(data.trim()) });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let finish = "";
  for (let done = false; !done; ) {
    const read = await inTime(reader.read(), (cause) => broken(`the connection was lost (${cause})`));
    done = read.done;
    // Some endpoints leave out the blank line after their last frame.
    parser.feed(read.value ?? "\n\n");
    for (const frame of frames.splice(0).filter(Boolean)) {
      if (frame === "[DONE]") {
        done = true;
        break;
      }
      const { data: chunk } = Chunk.safeParse(parseOrText(frame));
      if (!chunk) throw broken("a frame is not the JSON of a chat completion chunk", frame);
      const [choice] = chunk.choices ?? [];
      const error = chunk.error || choice?.error;
      if (error) throw broken("it ended with an error", wordsOf(error));
      if (choice?.delta) yield choice.delta;
      // A proxy may add a "stop" of its own after the model's reason.
      if (!finish || COMPLETE.test(finish)) finish = choice?.finish_reason || finish;
    }
  }
  if (!finish) throw broken("it ended before the answer did, with no finish_reason");
  if (CUT_SHORT.test(finish)) return hide(finish);
  if (!COMPLETE.test(finish)) throw broken(`its finish_reason is ${show(hide(finish))}`);
  return undefined;
}
