import { customAlphabet, customRandom } from "nanoid";

/** Makes an id such as `msg_V1StGXR8Z5jd`. */
export type NewId = (prefix: string) => string;

const ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
export const ID_LENGTH = 12;

/** Two 32-bit hashes with different multipliers. Stored recordings hold fingerprints, so these must not change. */
function hashPair(text: string): [number, number] {
  let a = 0x811c9dc5;
  let b = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    a = Math.imul(a ^ unit, 0x01000193);
    b = Math.imul(b ^ unit, 0x5bd1e995);
    b ^= b >>> 15;
  }
  return [a >>> 0, b >>> 0];
}

/** Ten letters and digits that stand for a text. */
export function fingerprint(text: string): string {
  return hashPair(text)
    .map((half) => (half % 36 ** 5).toString(36).padStart(5, "0"))
    .join("");
}

/** Numbers in [0, 1) that depend on nothing but `seed`. */
export function seededRandom(seed: string): () => number {
  let [counter, key] = hashPair(seed);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let mixed = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b) ^ key;
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}

const randomId = customAlphabet(ALPHABET, ID_LENGTH);

export const freshIds: NewId = (prefix) => `${prefix}_${randomId()}`;

export function seededIds(seed: string): NewId {
  const random = seededRandom(seed);
  const next = customRandom(ALPHABET, ID_LENGTH, (size) => new Uint8Array(size).map(() => random() * 256));
  return (prefix) => `${prefix}_${next()}`;
}
