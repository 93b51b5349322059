import { complete, type LlmSettings, ModelError } from "./chat.js";
import type { Delta } from "./delta.js";
import { type ChatMessage, hasImages, withoutImages } from "./history.js";

/** As Ollama, vLLM, OpenRouter and others say that a model has no tools. */
const REFUSES_TOOLS =
  /support\w*\W+(\w+\W+){0,2}(tools?|function)|(tools?|function)\W+(\w+\W+){0,4}(not (supported|enabled)|unsupported)|enable-auto-tool-choice/i;

/** The model's endpoint for one run. What it takes cannot be asked, so a refused request is corrected and sent again. */
export class Endpoint {
  readonly #settings: LlmSettings;
  readonly #signal: AbortSignal;
  readonly #warn: (message: string) => void;
  #takesImages = true;
  #takesTools = true;
  #wantsReasoning: boolean;

  constructor(settings: LlmSettings, signal: AbortSignal, warn: (message: string) => void) {
    this.#settings = settings;
    this.#signal = signal;
    this.#warn = warn;
    this.#wantsReasoning = settings.wantsReasoning;
  }

  /** One completion, as `complete` gives it. */
  async *ask(history: ChatMessage[], tools: object[]): AsyncGenerator<Delta, string | undefined> {
    this.#wantsReasoning ||= history.some(({ reasoning_content }) => reasoning_content !== undefined);
    for (;;) {
      const messages = (this.#takesImages ? history : history.map(withoutImages)).map((message) =>
        this.#wantsReasoning && message.role === "assistant"
          ? { ...message, reasoning_content: message.reasoning_content ?? "" }
          : message,
      );
      // An empty list of tools is refused.
      const offered = this.#takesTools && tools.length > 0 ? tools : undefined;
      try {
        return yield* complete(this.#settings, { messages, tools: offered }, this.#signal);
      } catch (error) {
        if (!(error instanceof ModelError && this.#learnFrom(error, messages, offered !== undefined))) throw error;
      }
    }
  }

  /** Whether another request would differ. */
  #learnFrom({ code, status = 0, message }: ModelError, sent: ChatMessage[], hadTools: boolean): boolean {
    // Endpoints refuse an image in many words, and with any status from 400 to 500.
    if (code !== "LLM_HTTP_ERROR" || status < 400 || status > 500) return false;
    if (!this.#wantsReasoning && message.includes("reasoning_content")) this.#wantsReasoning = true;
    else if (hadTools && REFUSES_TOOLS.test(message)) {
      this.#takesTools = false;
      this.#warn(`The model was asked again without tools. ${message}`);
    } else if (sent.some(hasImages)) {
      this.#takesImages = false;
      this.#warn(`The model was asked again without the images. ${message}`);
    } else return false;
    return true;
  }
}
