import { mapLeaves } from "../../core/data/exact-json.js";
import { isRecord, parseOrText } from "../../core/data/json.js";
import { CREDENTIAL, WORDS } from "../../core/text/hidden.js";
import { credentialsIn, looksSecret, type Named, piecesOf } from "../../node/secrets.js";

/** These names are also used for other things, such as a model's tokens, so they count only in `forwardedProps`. */
const LIKELY = /(key|token|auth|jwt|pwd|signature|session)$/i;
/** Ids and the names of models are long and have digits, as keys do. */
const NAMES_A_THING = /(ids?|name|model|agent|version)$/i;
/** The answer route gives this to the UI to bring back, and a test must be able to see that it did. */
const CONVERSATION_TOKEN = "conversationToken";

/** A longer value is a document or an attachment. */
const LONGEST = 8192;

type IsSecret = (name: string, value: string) => boolean;

/** In a list such as `context`, and in a patch, the name of a value is in the field beside it. */
function nameOf(key: string, holder: object): string {
  if (key !== "value" || !isRecord(holder)) return key;
  const patched = "op" in holder ? String(holder.path).split("/").at(-1) : undefined;
  const label = patched ?? holder.name ?? holder.key ?? holder.description;
  return typeof label === "string" && label.length < 40 ? label.replaceAll(" ", "") : key;
}

function secretFields(value: unknown, isSecret: IsSecret): Named[] {
  const found: Named[] = [];
  mapLeaves(value, (leaf, key, holder) => {
    const [name, text] = [nameOf(key, holder), String(leaf)];
    if (key === "" || name === CONVERSATION_TOKEN || leaf === null || typeof leaf === "boolean") return leaf;
    const inner = /^\s*[{[]/.test(text) ? parseOrText(text) : text;
    if (typeof inner === "object") for (const field of secretFields(inner, isSecret)) found.push(field);
    else if (text.length > LONGEST) return leaf;
    else if (/^[a-z+]+:\/\/\S+$/.test(text) && URL.canParse(text)) found.push(...inUrl(new URL(text), isSecret));
    else if (/^(set-)?cookie$/i.test(name)) found.push(...credentialsIn(undefined, { [name.toLowerCase()]: text }));
    else if (isSecret(name, text)) found.push(...piecesOf(text).map((piece): Named => [`field ${name}`, piece]));
    return leaf;
  });
  return found;
}

function inUrl(url: URL, isSecret: IsSecret): Named[] {
  const login = new URL(url);
  login.search = "";
  return [...credentialsIn(login, {}), ...secretFields(Object.fromEntries(url.searchParams), isSecret)];
}

const isPlain: IsSecret = (name, value) => CREDENTIAL.test(name) && !WORDS.test(value);

/** The credentials in a request's body. */
export function secretsInBody(body: unknown): Named[] {
  const { forwardedProps, ...rest } = isRecord(body) ? body : { body };
  // An A2UI click and an MCP App's request hold the page's own data, not settings for the backend.
  const { a2uiAction, __proxiedMCPRequest, ...settings } = isRecord(forwardedProps) ? forwardedProps : {};
  const isSetting: IsSecret = (name, value) =>
    CREDENTIAL.test(name) ||
    (LIKELY.test(name) && !(/key$/i.test(name) && WORDS.test(value))) ||
    (looksSecret(value) && !NAMES_A_THING.test(name));
  const isOther: IsSecret = (name, value) => isPlain(name, value) || (LIKELY.test(name) && looksSecret(value));
  return [...secretFields(settings, isSetting), ...secretFields([rest, a2uiAction, __proxiedMCPRequest], isOther)];
}

/** The backend's own credentials, which raw events, state and tool arguments may show. */
export function secretsInEvents(events: readonly unknown[]): Named[] {
  const calls = new Map<unknown, string>();
  let id: unknown;
  for (const event of events.filter(isRecord).filter(({ type }) => /^TOOL_CALL_(ARGS|CHUNK)$/.test(String(type)))) {
    // A chunk with no id belongs to the call before it.
    id = event.toolCallId ?? id;
    calls.set(id, (calls.get(id) ?? "") + (event.delta ?? ""));
  }
  return secretFields({ events, args: [...calls.values()] }, isPlain);
}
