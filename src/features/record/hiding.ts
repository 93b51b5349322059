import { mapLeaves } from "../../core/data/exact-json.js";
import { isRecord, parseOrText } from "../../core/data/json.js";
import { type Hiding, JOURNAL_LIMITS } from "../../core/engine/journal.js";
import { editDeltas, edited } from "../../core/protocol/edits.js";
import type { MockRequest } from "../../core/routes/http.js";
import { HIDDEN } from "../../core/text/hidden.js";
import { show } from "../../core/text/messages.js";
import type { Headers } from "../../node/http-client.js";
import type { Log } from "../../node/log.js";
import { redactor, type Secret, SHORTEST } from "../../node/redactor.js";
import { credentialsIn, type Named } from "../../node/secrets.js";
import { secretsInBody, secretsInEvents } from "./body-secrets.js";

export interface RequestHiding extends Hiding {
  /** Adds the credentials in the backend's reply, such as a new cookie. */
  addHeaders(headers: Headers): void;
}

/** It is a credential wherever it stands, even if the backend made it. */
const WEB_TOKEN: Secret = ["JSON Web Token", /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*/g];
/** A header such as `X-Auth-Role: assistant` must not make a recording illegal. */
const PROTOCOL_FIELD = /^(type|role|op|timestamp)$/;
const PROTOCOL_WORD = /^(\p{L}+|[A-Z_]+|\d+)$/u;
/** A token that has since been renewed still comes back in a thread's history. */
const MOST_REMEMBERED = 30;

/** A short credential is hidden only where it is a whole value, and only if it is no plain word or small number. */
const isWorthHiding = (secret: string): boolean =>
  secret.length >= SHORTEST || !/^(.{0,4}|\p{L}*|\d{0,5})$/u.test(secret);

function createHiding(secrets: Map<string, string>, add: (found: Named[]) => void, log: Log): Hiding {
  const unlogged = new Set<string>();
  const logged = new Set<string>();
  const onFound = (name: string): void => void (logged.has(name) || unlogged.add(name));
  let built = { size: -1, editsIn: redactor([]) };

  function editsIn(text: string): ReturnType<typeof built.editsIn> {
    if (built.size !== secrets.size) {
      const long = [...secrets].flatMap(([secret, name]): Secret[] =>
        secret.length < SHORTEST ? [] : [[name, secret]],
      );
      built = { size: secrets.size, editsIn: redactor([...long, WEB_TOKEN], onFound) };
    }
    return built.editsIn(text);
  }

  function hideLeaf(leaf: unknown, key: string, holder: object): unknown {
    const text = String(leaf);
    const isFieldName = key === "" && Object.hasOwn(holder, text);
    if ((isFieldName || PROTOCOL_FIELD.test(key)) && PROTOCOL_WORD.test(text)) return leaf;
    const name = secrets.get(text);
    if (name !== undefined) onFound(name);
    else if (text.length < SHORTEST) return leaf;
    const hidden = name === undefined ? edited(text, editsIn(text)) : HIDDEN;
    if (hidden === text) return leaf;
    return typeof leaf === "string" ? hidden : HIDDEN;
  }

  function value<T>(original: T): T {
    const hidden = mapLeaves(original, hideLeaf);
    for (const name of unlogged) {
      logged.add(name);
      log("warn", `A credential is kept as ${HIDDEN}: ${show(edited(name, editsIn(name)))}.`);
    }
    unlogged.clear();
    // Only a number that holds a credential changes its type.
    return hidden as T;
  }

  function events(originals: readonly unknown[]): unknown[] {
    add(secretsInEvents(originals));
    return value(editDeltas(originals, editsIn));
  }
  return { value, events };
}

/** Gives each request the hiding that its recording, its log lines and its entry in the journal share. */
export function createHidings(upstream: URL, log: Log): (request: MockRequest) => RequestHiding {
  const hidings = new WeakMap<MockRequest, RequestHiding>();
  let remembered: Named[] = [];

  function hidingOf({ query, headers, body: text }: MockRequest): RequestHiding {
    const body = parseOrText(text);
    // A UI may send its thread's id as a session header, and a recording needs it.
    const ids = isRecord(body) ? [body.threadId, body.runId, body.thread_id, body.run_id, body.conversationId] : [];
    /** The name of each credential, by its value. */
    const secrets = new Map<string, string>();
    const add = (found: Named[]): void => {
      for (const [name, secret] of found) if (isWorthHiding(secret) && !ids.includes(secret)) secrets.set(secret, name);
      const others = remembered.filter(([, secret]) => !secrets.has(secret));
      const own = [...secrets].map(([secret, name]): Named => [name, secret]);
      remembered = [...others, ...own].slice(-MOST_REMEMBERED);
    };
    const url = new URL(upstream);
    for (const [name, value] of query) url.searchParams.append(name, value);
    add([...remembered, ...credentialsIn(url, headers), ...secretsInBody(body)]);
    const hiding = createHiding(secrets, add, log);
    // This logs what the journal will hide in the request, whether or not anyone reads it.
    if (text.length <= JOURNAL_LIMITS.request) hiding.value(body);
    return { ...hiding, addHeaders: (replied) => add(credentialsIn(undefined, replied)) };
  }

  return (request) => {
    const hiding = hidings.get(request) ?? hidingOf(request);
    hidings.set(request, hiding);
    return hiding;
  };
}
