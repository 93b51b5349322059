const switches = new URLSearchParams(location.search).get("with")?.split(",") ?? [];

/** Whether the address asks for this defect or oddity, as in ?with=silent-error,clock. */
export const has = (name) => switches.includes(name);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  if (has("random-ids")) element.id = crypto.randomUUID();
  element.append(...children);
  return element;
}

export function icon(path) {
  return make("span", { innerHTML: `<svg width="16" height="16"><path d="${path}"/></svg>` });
}

export const word = () => Math.random().toString(36).replace(/\d/g, "");
