import { formsOf } from "./escapes.js";
import { SHORTEST } from "./rules.js";

/** A part of a text that holds a credential, and where that credential came from. */
export interface Found {
  from: number;
  to: number;
  source: string;
}

interface Form {
  text: string;
  source: string;
  /** The place in `text` of the last of the eight characters under which it is listed. */
  anchor: number;
}

/** Eight shifts push a character out, so this hash depends on the last eight characters alone. */
const rolled = (hash: number, text: string, at: number): number => (hash << 4) ^ text.charCodeAt(at);

/** How many characters a search may compare for each character of the text. */
const MOST_WORK = 200;

/** Finds any number of secrets in one pass over a text. A HAR file can bring thousands of cookies. */
export class SecretSearch {
  readonly #byHash = new Map<number, Form[]>();
  /** Only settings give secrets this short, so there are few. */
  readonly #short: Form[] = [];

  add(secret: string, source: string): void {
    for (const text of formsOf(secret)) {
      if (text.length < SHORTEST) this.#short.push({ text, source, anchor: 0 });
      else this.#list(text, source);
    }
  }

  /** Keys often begin alike, so a form is listed under the first eight characters in a row that no other has taken. */
  #list(text: string, source: string): void {
    let [hash, anchor] = [0, -1];
    do hash = rolled(hash, text, ++anchor);
    while (anchor < text.length - 1 && (anchor < SHORTEST - 1 || this.#byHash.has(hash)));
    const forms = this.#byHash.get(hash) ?? [];
    forms.push({ text, source, anchor });
    this.#byHash.set(hash, forms);
  }

  find(text: string): Found[] {
    const found: Found[] = [];
    for (const { text: secret, source } of this.#short) {
      for (let from = text.indexOf(secret); from !== -1; from = text.indexOf(secret, from + secret.length))
        found.push({ from, to: from + secret.length, source });
    }
    let work = MOST_WORK * (text.length + 1000);
    for (let at = 0, hash = 0; at < text.length && this.#byHash.size > 0; at++) {
      hash = rolled(hash, text, at);
      for (const { text: form, source, anchor } of this.#byHash.get(hash) ?? []) {
        const from = at - anchor;
        if (from >= 0 && text.startsWith(form, from)) found.push({ from, to: from + form.length, source });
        work -= form.length;
        // A text that nearly matches at every place would take quadratic time. Hiding all of it is quick and safe.
        if (work < 0) return [{ from: 0, to: text.length, source }];
      }
    }
    return found;
  }
}
