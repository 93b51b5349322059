// What a credential is: a value under a name that says so, or a value of a known shape.
import { HIDDEN } from "./hidden.js";

/**
 * Where a named value stands. A name such as `token` means a credential in a header or a URL, and usually does in
 * `forwardedProps`, which holds settings for the backend. In other data it can mean anything.
 */
export type Place = "header" | "url" | "settings" | "data";

// These are tested against a name's words, in lower case and joined by hyphens. The last word says what a value is.
const ALWAYS =
  /(^|-)((api|secret|access|private|signing)-?keys?|(access|refresh|auth|id|api|bearer|session|conversation)-?token|secret|pass(word|wd|phrase|code)(-confirm(ation)?)?|pwd|authorization|credentials?|jwt)$/;
const TOKEN = /(^|-)((csrf|xsrf)?token|auth|authentication)$/;
const SESSION = /(^|-)(pass|sid|session|sig|signature)$/;
const SESSION_ID = /sess(ion)?-?id$/;
const KEY = /(^|-)key$|^(auth-)?code$/;
const NEVER = /(^|-)(page|next|prev|previous|continuation|cursor|sync|idempotency|public|cache|sort)-?(token|key)$/;
/** Ids, cursors and the names of models are as long and as random as keys are. */
const NAMES_A_THING = /(ids?|name|model|agent|version|cursor|after|before|page|hash|host|traceparent|scenario)$/;
/** Few names pass this quick test, and only those are split into words. */
export const HINT = /key|token|secret|pass|pwd|auth|credential|jwt|sid|sess|sig|code/i;

/** A switch, a placeholder or a folder. */
const NO_SECRET = /^(|true|false|none|null|undefined|include|omit|same-origin|\{\{.*\}\}|\/[a-z]+\/[\w./-]*)$/i;
const SENTENCE = /^\S+ \S+ /;
const EMAIL = /^[\w.+-]+(@|%40)[\w-]+\.[\w.-]+$/;
/** Short parts between hyphens are a slug or a UUID. */
const SLUG = /^([a-z\d]{1,12}[-_])+[a-z\d]{1,12}$|^[\dA-F-]{36}$/;

/** A longer value is a document or an attachment. */
export const LONGEST = 8192;
/** Anything shorter would also be found in ordinary words. */
export const SHORTEST = 8;

export const isWord = (value: string): boolean => /^(\p{L}{0,15}|\d{0,5})$/u.test(value);

/** Long, with letters and digits, and not a sentence, a path, a file's name or a slug. */
export function looksRandom(value: string): boolean {
  return /^(?=.*\d)(?=.*[a-z])[\w+=-]{20,}$/i.test(value) && !SLUG.test(value);
}

function wordsOf(name: string): string {
  const spaced = name.slice(-64).replace(/([a-z\d])([A-Z])/g, "$1-$2");
  return (spaced.toLowerCase().match(/[a-z]+/g) ?? []).join("-");
}

/** Whether a value is a credential because of its name and its place. */
export function isCredential(name: string, value: string, place: Place): boolean {
  if (value.length > LONGEST) return false;
  const isRandom = place !== "data" && looksRandom(value);
  if (!(isRandom || HINT.test(name)) || NO_SECRET.test(value) || value.includes(HIDDEN)) return false;
  const words = wordsOf(name);
  if (NEVER.test(words)) return false;
  // In data, such a field may hold a form's label or its error message.
  if (ALWAYS.test(words)) return place !== "data" || !(SENTENCE.test(value) || wordsOf(value) === words);
  if (EMAIL.test(value)) return false;
  if (place === "data") return TOKEN.test(words) && /^(?=.*\d)\S{8,}$|^\S{20,}$|^(bearer|basic) \S+$/i.test(value);
  if (TOKEN.test(words) || SESSION.test(words) || (place !== "settings" && SESSION_ID.test(words))) return true;
  if (KEY.test(words)) return !isWord(value) && (words.endsWith("key") || value.length >= 16);
  return isRandom && !NAMES_A_THING.test(words);
}

/** A long cookie is taken for a credential whatever its name, unless it is an address, a path or a time zone. */
export function isSecretCookie(name: string, value: string): boolean {
  const isOpaque = value.length >= 16 && !EMAIL.test(value) && (/\d/.test(value) || !/[/%\s]/.test(value));
  return isOpaque || isCredential(name, value, "header");
}

/** Each shape begins at the start of a word, so that no character is read twice. The first group is the secret. */
export const SHAPES: [name: string, pattern: RegExp][] = [
  ["JSON Web Token", /(?<![\w-])(eyJ[\w-]{6,}\.[\w-]{2,}\.[\w-]*)/g],
  ["API key", /(?<![\w-])((?:sk|xai|glpat|xox[a-z])-(?=[a-z-]*[A-Z\d])[\w-]{16,})/g],
  ["API key", /(?<![\w-])((?:gh[pousr]|github_pat|[sr]k_live|[sr]k_test|gsk|hf|npm)_(?=[a-z_]*[A-Z\d])\w{16,})/g],
  ["API key", /(?<![\w-])(A[KS]IA[A-Z\d]{16}\b|AIza[\w-]{30,}|ya29\.[\w-]{20,}|xx[\da-f]{8}-[\da-f-]{27})/g],
  ["bearer token", /\b[Bb]earer ((?=[A-Za-z_.~+/-]*\d|[A-Za-z]{20})[\w.~+/-]{7,}[\w+/]=*)/g],
  ["private key", /PRIVATE KEY-----\s([A-Za-z\d+/=\s]{40,})/g],
];
