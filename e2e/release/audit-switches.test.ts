import { expect, test } from "vitest";
import { appFor, auditOf, LONG } from "../audit/audit-app.js";
import { DEFECTS, DOUBTS, ODDITIES, WIDGET_DEFECTS } from "../audit/switches.js";

async function verdictsWith(switches, ...ids) {
  const { checks } = await auditOf((await appFor()).urlWith(switches), ["--only", `${ids}`]);
  return ids.map((id) => checks[id]?.verdict);
}

test.each(Object.entries(DEFECTS))("%s fails %s", LONG, async (name, id) => {
  expect(await verdictsWith(name, id)).toEqual(["fail"]);
});

test.each(Object.entries(WIDGET_DEFECTS))("a widget with %s fails %s", LONG, async (name, id) => {
  expect(await verdictsWith(`widget,${name}`, id)).toEqual(["fail"]);
});

test.each(Object.entries(DOUBTS))("%s puts %s up for review", LONG, async (name, id) => {
  expect(await verdictsWith(name, id)).toEqual(["review"]);
});

test.each(ODDITIES)("with %s, a shown error passes and a hidden one fails", LONG, async (oddity) => {
  expect(await verdictsWith(`${oddity},silent-cut`, "drop-shown", "stop", "cut-shown")).toEqual([
    "pass",
    "pass",
    "fail",
  ]);
});

test("a UI that retries before it shows its error passes", LONG, async () => {
  expect(await verdictsWith("retries", "http-error-shown", "settles")).toEqual(["pass", "pass"]);
});

test("a UI that loses an answer only when it comes all at once is not blamed for the snapshot", LONG, async () => {
  expect(await verdictsWith("loses-quick-answer", "once")).toEqual([expect.stringMatching(/^(pass|review)$/)]);
});

test("a UI whose tool takes any arguments passes", LONG, async () => {
  expect(await verdictsWith("tool", "no-crash")).toEqual(["pass"]);
});

test.each([
  ["starters", "cut-shown", "pass"],
  ["welcome", "streams", "pass"],
  ["clock,error-in-tip", "cut-shown", "review"],
  ["pulsing-error", "settles", "review"],
  ["preview,loses-text", "keeps-text", "review"],
  ["types-on", "stop", "review"],
  ["input,token-fields", "streams", "pass"],
  ["question-in-state", "recovers", "pass"],
  ["slow-start", "streams", "pass"],
  ["refuses-empty-delta", "framing", "review"],
  ["one-behind,pulls-down", "scroll", "fail"],
  ["event-log,pulls-down", "scroll", "fail"],
  ["card-spins", "settles", "fail"],
  ["error-on-top", "error-shown", "fail"],
  ["busy-after-cut,silent-cut", "cut-shown", "fail"],
  ["freezes-on-error", "error-shown", "fail"],
  ["silent-error,unannounced", "announced", "review"],
  ["needs-retry", "recovers", "pass"],
  ["shows-abort", "stop", "fail"],
  ["drops-text-later", "keeps-text", "review"],
  ["chat-list,wrong-chat", "own-thread", "fail"],
  ["labelled-icon,wrong-chat", "own-thread", "fail"],
  ["new-chat-waits", "own-thread", "pass"],
  // It stays out of DEFECTS, which also run together, because a busy browser reads both halves of a cut frame at once.
  ["splits-characters", "framing", "fail"],
])("with %s, %s gets %s", LONG, async (switches, id, verdict) => {
  expect(await verdictsWith(switches, id)).toEqual([verdict]);
});

test("--open picks the text box that it reveals, and not the page's other one", LONG, async () => {
  const url = (await appFor()).urlWith("launcher", "two-boxes");
  expect((await auditOf(url, ["--only", "streams", "--open", ".launcher"])).having("pass")).toEqual(["streams"]);
});

test("words that stand for 'Thinking', and differ each time, do not pass for an error", LONG, async () => {
  const { checks } = await auditOf((await appFor()).urlWith("random-status,silent-http"), [
    "--only",
    "http-error-shown",
  ]);
  const verdicts = checks["http-error-shown"].cases.map(({ verdict }) => verdict);
  expect(verdicts).toEqual(Array(4).fill(expect.stringMatching(/fail|review/)));
});
