// Every label is also a text child, so that it shows in a host that has not defined these custom elements.
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const QUESTION = "How was this answer?";
const prompt = element("ui-text", { content: QUESTION }, QUESTION);
let chosen;

function choose(rating) {
  // A host's button may send both `press` and `click`.
  if (rating === chosen) return;
  chosen = rating;
  prompt.firstChild.data = `You chose: ${rating}`;
  prompt.setAttribute("content", prompt.textContent);
  parent.postMessage({ type: "intent", payload: { intent: "rate", params: { rating } } }, "*");
}

const buttons = ["Poor", "Good", "Great"].flatMap((rating) => {
  const button = element("ui-button", { label: rating }, rating);
  for (const event of ["press", "click"]) button.addEventListener(event, () => choose(rating));
  return [" ", button];
});

const choices = element("ui-stack", { direction: "horizontal", spacing: 8 }, ...buttons);
root.append(element("ui-stack", { direction: "vertical", spacing: 12 }, prompt, choices));
