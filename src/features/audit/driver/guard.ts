// Sending a chat message is the only write that the audit may cause. This holds back the rest.
import type { BrowserContext, Request, Route, WebSocketRoute } from "@playwright/test";
import { hideInText } from "../../../core/credentials/hiding.js";
import { isRecord, parseOrText } from "../../../core/data/json.js";
import type { PageRouter } from "../../../node/redirect.js";
import { isOwnWord } from "./answers.js";
import { hideClosing, listenForClosing } from "./closing.js";
import type { Site } from "./site.js";

/** Something that has left the page: a request, or a message on a socket. */
export interface Outgoing {
  method: string;
  address: string;
  body: string;
}

/**
 * What is held back, of the requests that the page was not seen to make as it loads or sends a message. `writes` lets
 * a GET through. `all` is for after a guessed click or a made-up tool call, when even a GET may do harm.
 */
export type Holding = "nothing" | "writes" | "all";

export const SOCKET = "WebSocket";
/** Some APIs have one address, and name the operation in the body. */
const OPERATION_FIELDS = ["operationName", "query", "method", "action", "type", "op", "event"];

export function outgoingOf(request: Request): Outgoing {
  return { method: request.method(), address: request.url(), body: request.postData() ?? "" };
}

/** The same for two requests that differ only in their ids and their texts. */
function kindOf({ method, address, body }: Outgoing): string {
  const { origin, pathname, searchParams } = new URL(address);
  const words = (text: string): string[] =>
    (text.match(/[\w-]+/g) ?? []).filter((word) => !/\d|.{21}/.test(word) && !isOwnWord(word));
  const data = [parseOrText(body)].flat()[0];
  const content = isRecord(data)
    ? [Object.keys(data).sort(), OPERATION_FIELDS.map((name) => words(JSON.stringify(data[name] ?? "")))]
    : method === SOCKET && words(body)[0];
  const path = pathname.replace(/[^/]*\d[^/]*|[^/]{16,}/g, "*");
  const query = [...searchParams].map(([name, value]) => (OPERATION_FIELDS.includes(name) ? words(value) : name));
  return JSON.stringify([method, origin, path, query, content]);
}

/** A chat that opens, or a tool's card, may load its own code and pictures. */
function isPageFile(request: Request): boolean {
  const isCode = ["script", "stylesheet", "font"].includes(request.resourceType());
  return request.method() === "GET" && (isCode || /\.(avif|ico|jpe?g|png|svg|wasm|webp)$/.test(request.url()));
}

export class Guard {
  /** The marker of the message that is being sent. Whatever carries it is that message. */
  sending: string | undefined;
  /** Whether a frame may load, as that of a chat does when its launcher is clicked. */
  loadsFrames = false;
  /** Whether what gets through is noted as usual, so that later tabs let it through too. */
  isLearning = true;
  /** What was held back in this tab. */
  readonly held: Outgoing[] = [];
  #holding: Holding = "nothing";
  #isRouting = false;

  private constructor(
    private readonly context: BrowserContext,
    private readonly site: Site,
    private readonly mockUrl: string,
    private readonly router: PageRouter,
  ) {}

  static async start(context: BrowserContext, site: Site, mockUrl: string, router: PageRouter): Promise<Guard> {
    const guard = new Guard(context, site, mockUrl, router);
    if (site.allowWrites) return guard;
    context.on("request", (request) => guard.#note(outgoingOf(request)));
    await listenForClosing(context);
    await context.routeWebSocket(/./, (socket) => guard.#relay(socket));
    return guard;
  }

  /** Requests are intercepted only from the first call on, because that slows the load of a page of many files. */
  async hold(holding: Holding): Promise<void> {
    if (this.site.allowWrites) return;
    this.#holding = holding;
    if (holding === "all" && this.site.port === undefined) await this.#muteWorkers();
    if (this.#isRouting || holding === "nothing") return;
    this.#isRouting = true;
    // A request whose tab has closed can no longer be answered.
    await this.context.route(/./, (route) => this.#answer(route).catch(() => {}));
  }

  async beforeClosing(): Promise<void> {
    if (this.#holding !== "nothing") await hideClosing(this.context);
  }

  #note(outgoing: Outgoing): void {
    if (this.isLearning && this.#holding === "nothing") this.site.usualRequests.add(kindOf(outgoing));
  }

  /** It notes what it refuses, for the report. */
  #lets(outgoing: Outgoing): boolean {
    const { method, address, body } = outgoing;
    const isAllowed =
      this.#holding === "nothing" ||
      (this.#holding === "writes" && (method === "GET" || (method === SOCKET && body === ""))) ||
      (method === SOCKET && /^\d+$|^\W*(type\W+)?(ping|pong)\W*$/i.test(body)) ||
      address.startsWith(`${this.mockUrl}/`) ||
      (this.sending !== undefined && `${address} ${body}`.includes(this.sending)) ||
      this.site.usualRequests.has(kindOf(outgoing));
    if (isAllowed) return true;
    this.held.push(outgoing);
    const name = `${method} ${hideInText(address.replace(/[?#].*/, ""))}`;
    this.site.heldBack.set(name, (this.site.heldBack.get(name) ?? 0) + 1);
    return false;
  }

  async #answer(route: Route): Promise<void> {
    const request = route.request();
    const outgoing = outgoingOf(request);
    const isDocument = request.resourceType() === "document";
    const isFrame = this.loadsFrames && isDocument && outgoing.method === "GET" && request.frame().parentFrame();
    if (isPageFile(request) || isFrame || this.#lets(outgoing)) return route.continue();
    // A page stays where it is when its navigation gets a 204.
    if (isDocument) return route.fulfill({ status: 204 });
    const { pathname: path, search } = new URL(outgoing.address);
    if (!this.router.claims({ method: outgoing.method, path })) return route.fulfill({ json: {} });
    return route.fulfill({ response: await route.fetch({ url: this.mockUrl + path + search }) });
  }

  #relay(socket: WebSocketRoute): void {
    const passes = (body: string): boolean => {
      const outgoing = { method: SOCKET, address: socket.url(), body };
      this.#note(outgoing);
      return this.#lets(outgoing);
    };
    const server = passes("") ? socket.connectToServer() : undefined;
    socket.onMessage((message) => passes(`${message}`) && server?.send(message));
  }

  /** Playwright routes a worker's requests, but not its sockets. */
  async #muteWorkers(): Promise<void> {
    const pages = this.context.pages();
    const mute = (worker: { evaluate(script: string): Promise<unknown> }): Promise<unknown> =>
      worker.evaluate("void (WebSocket.prototype.send = () => {})").catch(() => {});
    for (const page of pages) page.on("worker", mute);
    await Promise.all([...pages.flatMap((page) => page.workers()), ...this.context.serviceWorkers()].map(mute));
  }
}
