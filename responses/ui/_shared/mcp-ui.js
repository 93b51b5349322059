// The frame's side of MCP-UI: actions, replies, render data and size.
window.host = (() => {
  const framed = parent !== window;
  const post = (message) => framed && parent.postMessage(message, "*");
  const listen = (type, listener) =>
    addEventListener("message", ({ source, data }) => source === parent && data?.type === type && listener(data));
  let lastId = 0;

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

  addEventListener("DOMContentLoaded", () => {
    post({ type: "ui-lifecycle-iframe-ready" });
    if (document.documentElement.dataset.size === "manual") return;
    watchHeight((height) => post({ type: "ui-size-change", payload: { height } }));
  });

  return {
    framed,
    listen,
    send: (type, payload) => post({ type, payload }),
    /** Sends an action that the host acknowledges and answers, and returns its message id. */
    ask(type, payload) {
      const messageId = `message-${++lastId}`;
      post({ type, messageId, payload });
      return messageId;
    },
  };
})();
