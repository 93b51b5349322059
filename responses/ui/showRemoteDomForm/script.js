// MCP-UI's basic component library has no text field, so every field is a row of choices.
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const FIELDS = { drink: ["Coffee", "Tea", "Cocoa"], size: ["Small", "Medium", "Large"] };
const order = {};
const status = element("ui-text", { content: "" });
const row = (...children) => element("ui-stack", { direction: "horizontal", spacing: 8 }, ...children);

function field([name, choices]) {
  const label = element("ui-text", { content: `Your ${name}: not chosen` });
  const buttons = choices.map((choice) => {
    const button = element("ui-button", { label: choice });
    button.addEventListener("press", () => {
      order[name] = choice;
      label.setAttribute("content", `Your ${name}: ${choice}`);
      status.setAttribute("content", "");
    });
    return button;
  });
  return element("ui-stack", { spacing: 6 }, label, row(...buttons));
}

const submit = element("ui-button", { label: "Place order" });
submit.addEventListener("press", () => {
  const missing = Object.keys(FIELDS).filter((name) => !order[name]);
  status.setAttribute("content", missing.length ? `Choose a ${missing.join(" and a ")}.` : "Order placed.");
  if (!missing.length) parent.postMessage({ type: "tool", payload: { toolName: "placeOrder", params: order } }, "*");
});

root.append(element("ui-stack", { spacing: 18 }, ...Object.entries(FIELDS).map(field), row(submit), status));
