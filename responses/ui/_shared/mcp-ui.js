// The frame's side of MCP-UI: actions, replies, render data and size.
window.host = (() => {
  const framed = parent !== window;
  const post = (message) => framed && parent.postMessage(message, "*");
  const listen = (type, listener) =>
    addEventListener("message", ({ source, data }) => source === parent && data?.type === type && listener(data));
  let lastId = 0;

  addEventListener("DOMContentLoaded", () => {
    post({ type: "ui-lifecycle-iframe-ready" });
    if (document.documentElement.dataset.size === "manual") return;
    // Rounded up, and without the width: a host that applies a rounded-down size shrinks the frame for ever.
    const report = () =>
      post({ type: "ui-size-change", payload: { height: Math.ceil(document.body.getBoundingClientRect().height) } });
    new ResizeObserver(report).observe(document.body);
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
