import { mapLeaves, numbersIn, parseExact, withDigits } from "../data/exact-json.js";
import { isRecord, parseOrText } from "../data/json.js";
import { type Edit, editDeltas, edited } from "../protocol/edits.js";
import { MOST_LAYERS, placesIn, unescaped } from "./escapes.js";
import {
  type Credential,
  credentialsInBody,
  credentialsInEvents,
  credentialsInHeaders,
  credentialsInQuery,
  credentialsInSettings,
  credentialsInText,
  type HeaderValues,
  nameOf,
  type Setting,
} from "./find.js";
import { HIDDEN } from "./hidden.js";
import { namedIn } from "./in-text.js";
import { isWord } from "./rules.js";
import { type Found, SecretSearch } from "./search.js";

/** A header such as `X-Auth: assistant` must not make a recording illegal. */
const PROTOCOL_FIELD = /^(type|role|op|timestamp)$/;
const PROTOCOL_WORD = /^(\p{L}+|[A-Z_]+|\d+)$/u;

function joinOverlaps(edits: Edit[]): Edit[] {
  const joined: Edit[] = [];
  for (const edit of edits.sort((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (last && edit.from < last.to) last.to = Math.max(last.to, edit.to);
    else joined.push(edit);
  }
  return joined;
}

/** JSON must stay JSON, so a number that holds a secret becomes a string. */
function quoteNumbers(json: string, edits: Edit[]): Edit[] {
  const numbers: Edit[] = [];
  let next = 0;
  for (const { from, to } of numbersIn(json)) {
    while ((edits[next]?.to ?? to) <= from) next++;
    if ((edits[next]?.from ?? to) < to) numbers.push({ from, to, text: JSON.stringify(HIDDEN) });
  }
  return joinOverlaps(numbers.concat(edits));
}

/** Hides the credentials that it was given. Nothing is changed in place, so the client still gets the real values. */
export class Hiding {
  /** Called with the source of a credential each time that it is hidden. */
  onHidden: (source: string) => void = () => {};
  readonly #spared: Set<unknown>;
  readonly #search = new SecretSearch();
  /** The source of each credential that is hidden everywhere, by its value. */
  readonly #rare = new Map<string, string>();
  /** The source of each other credential, by `name=value`, and by its value alone unless that is a plain word. */
  readonly #common = new Map<string, string>();

  /** The `spared` values are never hidden. */
  constructor(credentials: Credential[] = [], spared: unknown[] = []) {
    this.#spared = new Set(spared);
    this.add(credentials);
  }

  add(credentials: Credential[]): this {
    for (const { value, source, onlyUnder } of credentials) {
      if (this.#spared.has(value) || this.#rare.has(value)) continue;
      if (onlyUnder === undefined) {
        this.#rare.set(value, source);
        this.#search.add(value, source);
      } else {
        this.#common.set(`${onlyUnder}=${value}`, source);
        if (value.length > 4 && !isWord(value)) this.#common.set(value, source);
      }
    }
    return this;
  }

  /** The credentials that it hides everywhere, oldest first. */
  get credentials(): Credential[] {
    return [...this.#rare].map(([value, source]) => ({ value, source }));
  }

  text(text: string): string {
    return edited(text, this.#editsIn(text));
  }

  /** Takes a text or any JSON value. The fields that `shown` names are left as they are. */
  value<T>(value: T, shown: readonly string[] = []): T {
    if (this.#isEmpty) return value;
    const hidden = mapLeaves(value, (leaf, key, holder) =>
      shown.some((name) => name.toLowerCase() === key.toLowerCase()) ? leaf : this.#leaf(leaf, key, holder),
    );
    // Only a number that holds a credential changes its type.
    return hidden as T;
  }

  /** Also finds a credential that is spread over several deltas. */
  events<T>(events: readonly T[]): T[] {
    if (this.#isEmpty) return [...events];
    // An edit changes only the text of a delta.
    return this.value(editDeltas(events, (text) => this.#editsIn(text))) as T[];
  }

  /** A request's body, which stays as it was written unless it has a credential. */
  body(text: string, shown: readonly string[] = []): string {
    const hidden = this.text(text);
    const value = hidden !== text && parseOrText(text);
    return typeof value === "object" ? withDigits(JSON.stringify(this.value(parseExact(text), shown))) : hidden;
  }

  /** A query string, without its `?`. The parameters that `shown` names are left as they are. */
  query(query: URLSearchParams, shown: readonly string[] = []): string {
    const hidden = [...query].flatMap(([name, value]) => Object.entries(this.value({ [name]: value }, shown)));
    return String(new URLSearchParams(hidden)).replaceAll(encodeURIComponent(HIDDEN), HIDDEN);
  }

  get #isEmpty(): boolean {
    return this.#rare.size + this.#common.size === 0;
  }

  #leaf(leaf: unknown, key: string, holder: object): unknown {
    const text = String(leaf);
    const isFieldName = key === "" && Object.hasOwn(holder, text);
    if ((isFieldName || PROTOCOL_FIELD.test(key)) && PROTOCOL_WORD.test(text)) return leaf;
    const source = this.#common.get(text) ?? this.#common.get(`${nameOf(key, holder)}=${text}`);
    if (source !== undefined) this.onHidden(source);
    const hidden = source === undefined ? this.text(text) : HIDDEN;
    if (hidden === text) return leaf;
    return typeof leaf === "string" ? hidden : HIDDEN;
  }

  #editsIn(text: string): Edit[] {
    const found = this.#isEmpty ? [] : this.#find(text, MOST_LAYERS);
    for (const { source } of found) this.onHidden(source);
    const edits = joinOverlaps(found.map(({ from, to }) => ({ from, to, text: HIDDEN })));
    return edits.length > 0 && typeof parseOrText(text) === "object" ? quoteNumbers(text, edits) : edits;
  }

  /** Searches the text, then the text with one layer of escapes undone, so that no way of escaping needs listing. */
  #find(text: string, layers: number): Found[] {
    const found = this.#search.find(text);
    for (const { name, value, from } of this.#common.size > 0 ? namedIn(text) : []) {
      const source = this.#common.get(`${name}=${value}`);
      if (source !== undefined) found.push({ from, to: from + value.length, source });
    }
    const plain = layers > 0 ? unescaped(text) : text;
    const deeper = plain === text ? [] : this.#find(plain, layers - 1);
    if (deeper.length === 0) return found;
    const original = placesIn(text);
    return found.concat(deeper.map(({ from, to, source }) => ({ from: original(from), to: original(to), source })));
  }
}

/** A URL or any other text, without the credentials that it shows by their names or their shapes. */
export function hideInText(text: string): string {
  return new Hiding(credentialsInText(text)).text(text);
}

/** A query string with no `?`, and without the credentials in it. */
export function hideInQuery(query: URLSearchParams, shown?: readonly string[]): string {
  return new Hiding(credentialsInQuery(query)).query(query, shown);
}

/** The parts of a request that can bring a credential. */
export interface Sent {
  query: URLSearchParams;
  headers: HeaderValues;
  body: string;
}

/** A UI may send its thread's id as a session header, and the events need that id. */
export function idsIn(body: unknown): unknown[] {
  return isRecord(body) ? [body.threadId, body.runId, body.thread_id, body.run_id, body.conversationId] : [];
}

function credentialsInRequest({ query, headers }: Omit<Sent, "body">, body: unknown): Credential[] {
  return [...credentialsInHeaders(headers), ...credentialsInQuery(query), ...credentialsInBody(body)];
}

/** For a request that the mock answers itself. A conversation's token is then the mock's own, which a test may check. */
export function hidingFor(sent: Sent): Hiding {
  const body = parseOrText(sent.body);
  return new Hiding(credentialsInRequest(sent, body), [...idsIn(body), isRecord(body) && body.conversationToken]);
}

/** For a request that went to a real backend, whose events may bring credentials of their own. */
export class BackendHiding extends Hiding {
  /** `earlier` are credentials that were known before the request. */
  constructor(sent: Sent, earlier: Credential[] = []) {
    const body = parseOrText(sent.body);
    super([...earlier, ...credentialsInRequest(sent, body)], idsIn(body));
  }

  override events<T>(events: readonly T[]): T[] {
    this.add(credentialsInEvents(events));
    return super.events(events);
  }
}

/** Hides the values of a tool's settings in what it prints: all of them, or only those that are credentials. */
export function hideSettings(settings: Setting[], which: "all" | "secrets"): (text: string) => string {
  const hiding = new Hiding(credentialsInSettings(settings, which));
  return (text) => hiding.text(text);
}
