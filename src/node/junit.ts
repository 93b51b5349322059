import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** One test in a JUnit report. It has passed unless it has `failure` or `skipped`. */
export interface TestCase {
  name: string;
  /** Why it failed, in one line. */
  failure?: string;
  /** Why it was skipped. */
  skipped?: string;
  /** The body of a failure, or else the test's output. */
  details?: string;
}

/** XML 1.0 has no way to write these characters, so they are spelled out. */
const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

function escaped(text: string): string {
  return text
    .replace(NOT_XML, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .replace(/[&<>"\t\n\r]/g, (char) => `&#${char.charCodeAt(0)};`);
}

function bodyOf({ failure, skipped, details = "" }: TestCase): string {
  if (failure !== undefined) return `<failure message="${escaped(failure)}">${escaped(details)}</failure>`;
  const output = details && `<system-out>${escaped(details)}</system-out>`;
  return skipped === undefined ? output : `<skipped message="${escaped(skipped)}"/>${output}`;
}

export function formatJunit(suite: string, cases: readonly TestCase[]): string {
  const failures = cases.filter(({ failure }) => failure !== undefined).length;
  const skipped = cases.filter(({ failure, skipped }) => failure === undefined && skipped !== undefined).length;
  const name = escaped(suite);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    "<testsuites>",
    `  <testsuite name="${name}" tests="${cases.length}" failures="${failures}" errors="0" skipped="${skipped}">`,
    ...cases.map((one) => `    <testcase classname="${name}" name="${escaped(one.name)}">${bodyOf(one)}</testcase>`),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}

/** Makes the file's folder if it is missing. Throws what the file system throws. */
export function writeJunit(file: string, suite: string, cases: readonly TestCase[]): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, formatJunit(suite, cases));
}
