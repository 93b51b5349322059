// The app's side of MCP Apps. It needs no build step, and a few lines do what these apps use of the SDK.
window.bridge = (() => {
  const UNKNOWN_METHOD = -32601;
  const root = document.documentElement;
  const framed = parent !== window;
  const waiting = new Map();
  const context = {};
  let lastId = 0;
  let connected = false;
  let shown;

  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  const say = (text) => {
    document.getElementById("status").textContent = text;
  };

  function request(method, params, patience = 30_000) {
    return new Promise((resolve, reject) => {
      const id = ++lastId;
      waiting.set(id, ({ result, error }) =>
        error || result?.isError ? reject(new Error(error?.message ?? "refused", { cause: error })) : resolve(result),
      );
      if (patience) setTimeout(() => reject(new Error("no answer")), patience);
      post({ id, method, params });
    });
  }

  function applyContext(change) {
    Object.assign(context, change);
    root.style.colorScheme = context.theme ?? "";
    root.dataset.displayMode = context.displayMode ?? "inline";
    for (const [name, value] of Object.entries(context.styles?.variables ?? {})) root.style.setProperty(name, value);
    const expand = document.getElementById("expand");
    if (!expand) return;
    expand.hidden = !context.availableDisplayModes?.includes("fullscreen");
    expand.textContent = context.displayMode === "fullscreen" ? "Exit full screen" : "Full screen";
  }

  async function toggleDisplayMode() {
    const mode = context.displayMode === "fullscreen" ? "inline" : "fullscreen";
    applyContext({ displayMode: (await request("ui/request-display-mode", { mode })).mode });
  }

  function showResult({ structuredContent, content }, render) {
    if (!structuredContent) return say(content?.[0]?.text ?? "The tool's result has no data.");
    // A host may send the result again, which must not undo the user's choices.
    if (JSON.stringify(structuredContent) === shown) return;
    shown = JSON.stringify(structuredContent);
    say("");
    render(structuredContent);
  }

  function receive(message, render) {
    const { id, method, params } = message;
    if (!method) waiting.get(id)?.(message);
    else if (method === "ui/notifications/tool-result") showResult(params, render);
    else if (method === "ui/notifications/tool-cancelled") say("The tool call was cancelled.");
    else if (method === "ui/notifications/host-context-changed") applyContext(params);
    else if (method === "ping" || method === "ui/resource-teardown") post({ id, result: {} });
    else if (id !== undefined) post({ id, error: { code: UNKNOWN_METHOD, message: `Unknown method ${method}` } });
  }

  /** Calls `report` with the page's height, margins included, whenever its content changes that. */
  function watchHeight(report) {
    // The height is rounded up, because a host that applies a rounded-down size shrinks the frame for ever.
    const measure = () => Math.ceil(document.documentElement.getBoundingClientRect().height);
    let [page, frame] = [0, innerHeight];
    const check = () => {
      // A page that is 100vh high follows its frame, and reporting that would make both grow without end.
      const follows = page > 0 && innerHeight > frame && measure() - page >= innerHeight - frame;
      if (measure() !== page && !follows) report(measure());
      [page, frame] = [measure(), innerHeight];
    };
    addEventListener("resize", check);
    new ResizeObserver(check).observe(document.documentElement);
  }

  /** Shakes hands with the host, and calls `render` with the tool's data. */
  async function start(name, render) {
    // Set only when the app is opened at its own URL.
    if (window.fixture) showResult({ structuredContent: window.fixture.data }, render);
    if (!framed) return;
    addEventListener("message", ({ source, data }) => source === parent && data?.jsonrpc && receive(data, render));
    document.getElementById("expand")?.addEventListener("click", () => {
      toggleDisplayMode().catch((error) => say(`The host kept the display mode: ${error.message}`));
    });
    const hello = {
      protocolVersion: "2026-01-26",
      appInfo: { name, version: "1.0.0" },
      appCapabilities: { availableDisplayModes: ["inline", "fullscreen"] },
    };
    applyContext((await request("ui/initialize", hello, 0)).hostContext);
    connected = true;
    post({ method: "ui/notifications/initialized", params: {} });
    watchHeight((height) => post({ method: "ui/notifications/size-changed", params: { height } }));
  }

  /** Sends `params` to the host and says how that went. Without a host, it shows the text to paste instead. */
  async function send(method, params, success) {
    try {
      if (!connected) throw new Error("no host is connected");
      await request(method, params);
      say(success);
      return true;
    } catch (error) {
      // Some hosts, such as CopilotKit, keep no model context. A chat message reaches the model too.
      if (method === "ui/update-model-context" && error.cause?.code === UNKNOWN_METHOD) {
        return send("ui/message", { role: "user", content: params.content }, success);
      }
      say(`Not sent (${error.message}). Paste this into your chat: ${params.content[0].text}`);
      return false;
    }
  }

  // The only way that works in a sandboxed frame without the clipboard permission.
  function copySelection(text) {
    const focused = document.activeElement;
    const field = Object.assign(document.createElement("textarea"), { value: text });
    document.body.append(field);
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    focused?.focus();
    if (!copied) throw new Error("refused");
  }

  async function copy(text) {
    const ways = [
      () => navigator.clipboard.writeText(text),
      () => copySelection(text),
      // Not in the specification, but some hosts offer it.
      () => request("ui/clipboard-write", { text }, 2000),
    ];
    for (const way of ways) {
      try {
        await way();
        return say("Copied.");
      } catch {
        // Try the next way.
      }
    }
    say(`The clipboard is blocked here. Copy this by hand: ${text}`);
  }

  return { start, send, copy };
})();
