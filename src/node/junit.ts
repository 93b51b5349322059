import { writeFileSync } from "node:fs";
import { type OutputKind, prepareOutput } from "./own-output.js";

/** One test in a JUnit report. It has passed unless it has `failure` or `skipped`. */
export interface TestCase {
  name: string;
  /** Why it failed, in one line. */
  failure?: string;
  /** Why it was skipped. */
  skipped?: string;
  seconds?: number;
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

const timeOf = (cases: readonly TestCase[]): string =>
  cases.reduce((sum, { seconds = 0 }) => sum + seconds, 0).toFixed(3);

/** Gives a function that returns the seconds since its last call. */
export function stopwatch(): () => number {
  let last = performance.now();
  return () => {
    const began = last;
    last = performance.now();
    return (last - began) / 1000;
  };
}

export function formatJunit(suite: string, cases: readonly TestCase[]): string {
  const failures = cases.filter(({ failure }) => failure !== undefined).length;
  const skipped = cases.filter(({ failure, skipped }) => failure === undefined && skipped !== undefined).length;
  const name = escaped(suite);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    "<testsuites>",
    `  <testsuite name="${name}" tests="${cases.length}" failures="${failures}" errors="0" skipped="${skipped}" time="${timeOf(cases)}">`,
    ...cases.map(
      (one) =>
        `    <testcase classname="${name}" name="${escaped(one.name)}" time="${timeOf([one])}">${bodyOf(one)}</testcase>`,
    ),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}

/** A file that another tool has merged with ours has that tool's suites or tests too. */
const JUNIT: OutputKind = {
  name: "an earlier JUnit report of agui-mock",
  isOwn(content) {
    const text = content.toString();
    return (
      /^<\?xml[^>]*>\s*<testsuites>/.test(text) &&
      text.split("<testsuite ").length === 2 &&
      /<testsuite name="agui-mock (check|diff)"|<testcase /.test(text) &&
      !/<testcase (?!classname="agui-mock (audit|check|diff)")/.test(text)
    );
  },
};

/** Throws an OutputError for a file that must stay. An earlier report is emptied, so that it cannot pass for this one. */
export function prepareJunit(file: string): void {
  prepareOutput("--junit", file, JUNIT);
  writeFileSync(file, "");
}
