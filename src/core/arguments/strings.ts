import { type Job, type Place, spend } from "./job.js";
import { textFor } from "./patterns.js";
import { limitsOf, type Schema, textsAt } from "./schema.js";
import { textsFor, textsOfFormat } from "./topics.js";
import WORDS from "./words.json" with { type: "json" };

const ADDRESS = /.@.+\.(com|org)$|^https:\/\/[^/]+\//;
const LONG = 300;
const LONGEST = 10_000;

function fill(text: string, row: number, job: Job): string {
  return text
    .replace("{date}", () => new Date(Date.UTC(2027, 2, 1 + row * 3)).toISOString().slice(0, 10))
    .replace("{hex}", () => Math.floor((1 + job.random() * 15) * 16 ** 7).toString(16));
}

/** Brings a text to a length. An address or a link grows and shrinks in its name, so that it stays one. */
function resized(text: string, length: number): string {
  const [, head = "", name = text, tail = ""] =
    /^()(.+)(@.+)$/.exec(text) ?? /^(https:\/\/[^/]+\/)(.*)()$/.exec(text) ?? [];
  const room = length - head.length - tail.length;
  if ((head || tail) && room > 0) return head + name.padEnd(room, "long").slice(0, room) + tail;
  return [...text.padEnd(length + 1, WORDS.filler)].slice(0, length).join("").replace(/ $/, ".");
}

/** Texts to try, the most fitting first. */
export function* strings(parts: Schema[], place: Place, job: Job): Generator<string> {
  const [least, most] = limitsOf(parts, "Length");
  const patterns = textsAt(parts, "pattern");
  const [format = ""] = textsAt(parts, "format", "contentEncoding");
  const formatted = textsOfFormat(format.slice(0, 50));
  const named = textsFor(parts, place);
  const texts = formatted && !(format === "uri" && named[0]?.startsWith("https:")) ? formatted : named;
  // Matching a long text in every item of a long list would use up the work.
  const isLong = job.size === "extreme" && (patterns.length === 0 || place.lists === 0);
  const shortest = isLong ? Math.max(least, most <= LONGEST / 10 ? most : LONG) : least;

  for (let attempt = 0; attempt < 60 + texts.length && spend(job, 1 + Math.min(shortest, LONGEST) / 4); attempt++) {
    const row = place.row + attempt;
    const sample = texts[row % texts.length] ?? "";
    let text = fill(sample, row, job);
    const isAddress = ADDRESS.test(text);
    const isRigid = !isAddress && (formatted !== undefined || text !== sample);
    // A list of unique items can be longer than the word list.
    if (attempt >= texts.length && !isRigid) text = isAddress ? text.replace(/@|$/, `${row}$&`) : `${row} ${text}`;
    const length = Math.min(Math.max([...text].length, isRigid ? least : shortest), most, LONGEST);
    if (length !== [...text].length && (isAddress || !formatted)) text = resized(text, length);
    // Nothing checks a format later, so an address that is too short to be one is held back here.
    if (formatted && isAddress && !ADDRESS.test(text)) continue;
    yield text;
    // The pattern that zod writes for a time allows no zone.
    if (patterns.length > 0 && format === "time") yield text.slice(0, -1);
    if (patterns.length === 0 || (formatted && attempt < texts.length)) continue;

    yield text.toLowerCase();
    yield text.toUpperCase();
    // Patterns that fix only a start, a middle or an end are met by putting the text among them.
    const rank = (source: string): number => Number(source.endsWith("$")) - Number(source.startsWith("^"));
    const piece = (isEnd: boolean): string =>
      patterns
        .toSorted((a, b) => rank(a) - rank(b))
        .map((source) => (rank(source) > 0 === isEnd ? textFor(source, 0, job) : ""))
        .join("");
    const [start, end] = [piece(false), piece(true)];
    yield start + resized(text, Math.max(0, Math.min(length, most - start.length - end.length))) + end;
    const wanted = attempt % 2 === 0 ? length : Math.min(least + Math.floor(attempt / 8), LONGEST);
    for (const source of patterns) yield textFor(source, Math.max(0, wanted - start.length - end.length), job);
  }
}
