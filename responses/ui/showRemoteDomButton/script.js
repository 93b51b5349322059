// The host gives `root` and draws the elements; the mock gives `fixture`.
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

let count = 0;
const total = element("ui-text", { content: "Count: 0" });
const button = element("ui-button", { label: fixture.args.label });

button.addEventListener("press", () => {
  total.setAttribute("content", `Count: ${++count}`);
  parent.postMessage({ type: "tool", payload: { toolName: "setCount", params: { count } } }, "*");
});

root.append(element("ui-stack", { direction: "horizontal", spacing: 16, align: "center" }, button, total));
