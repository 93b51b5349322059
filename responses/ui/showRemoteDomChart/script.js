// MCP-UI's basic component library has no shapes, so the chart is an SVG image.
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const { labels, series } = fixture.data;
const title = element("ui-text", {});
const image = element("ui-image", { width: 420 });

function draw(name) {
  const values = series[name];
  const bars = values.map((value, index) => {
    const height = (value / Math.max(...values)) * 140;
    return `<g transform="translate(${54 + index * 78} 180)">
      <rect x="-26" y="${-height}" width="52" height="${height}" rx="5"/>
      <text y="${-height - 8}">${value}</text><text y="22">${labels[index]}</text></g>`;
  });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 420 220"><style>
    path { fill: #f4f6f9 } rect { fill: #3451d1 } text { fill: #1a1f29; font: 14px sans-serif; text-anchor: middle }
    @media (prefers-color-scheme: dark) { path { fill: #20242c } rect { fill: #93a8ff } text { fill: #e9ecf2 } }
    </style><path d="M0 0h420v220H0z"/>${bars.join("")}</svg>`;
  title.setAttribute("content", `${name} this week`);
  image.setAttribute("src", `data:image/svg+xml,${encodeURIComponent(svg)}`);
  image.setAttribute("alt", `${name}: ${values.map((value, index) => `${labels[index]} ${value}`).join(", ")}`);
}

const buttons = Object.keys(series).map((name) => {
  const button = element("ui-button", { label: name });
  button.addEventListener("press", () => {
    draw(name);
    parent.postMessage({ type: "notify", payload: { message: `Showing ${name}` } }, "*");
  });
  return button;
});

draw(Object.keys(series)[0]);
const switcher = element("ui-stack", { direction: "horizontal", spacing: 8 }, ...buttons);
root.append(element("ui-stack", { spacing: 12, align: "flex-start" }, title, image, switcher));
