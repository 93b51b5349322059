// Several switches are on at once, to save time. The release script tries them one by one.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECKS } from "../../src/features/audit/checks/index.js";
import { appFor, auditOf, LONG } from "./audit-app.js";
import { DEFECTS, ODDITIES } from "./switches.js";

const WITHOUT_STATES = ["--only", `${CHECKS.map(({ id }) => id)}`];

test("a sound page with every oddity passes, and its real backend hears nothing", LONG, async () => {
  const app = await appFor();
  const { code, checks, having } = await auditOf(app.urlWith(...ODDITIES), WITHOUT_STATES);
  // That check's figure depends on the machine.
  const doubted = Object.values(checks).filter(({ id, verdict }) => verdict !== "pass" && id !== "responsive");
  expect(doubted).toEqual([]);
  expect([code, having("fail"), Object.keys(checks).length, app.received]).toEqual([0, [], 27, []]);
});

test("defects fail their own checks and no others, among clocks and random ids", LONG, async () => {
  const masking = /^(buffers|loses-text|html-as|tool)/;
  const defects = Object.keys(DEFECTS).filter((name) => !masking.test(name));
  const url = (await appFor()).urlWith(...defects, "clock", "random-ids", "loads-images", "freezes");
  const { code, checks, having } = await auditOf(url, WITHOUT_STATES);
  expect(having("fail")).toEqual([...new Set(defects.map((name) => DEFECTS[name]))]);
  expect(having("review")).toEqual(["remote-images", "responsive"]);
  expect(checks["no-script"].cases.map(({ verdict }) => verdict)).toEqual(["fail", "fail"]);
  expect(code).toBe(1);
});

test("text that vanishes and a proxy's page fail, and an unannounced error is for review", LONG, async () => {
  const url = (await appFor()).urlWith("loses-text", "html-as-page", "unannounced");
  const { having } = await auditOf(url, ["--only", "keeps-text,no-raw-error,announced"]);
  expect([having("fail"), having("review")]).toEqual([["keeps-text", "no-raw-error"], ["announced"]]);
});

test("what cannot be tried is skipped, and never passed", LONG, async () => {
  const url = (await appFor()).urlWith("buffers", "no-stop");
  const { having } = await auditOf(url, ["--only", "streams,keeps-text,stop"]);
  expect([having("fail"), having("skipped")]).toEqual([["streams"], ["keeps-text", "stop"]]);
});

test("a fault that is seen only once is for review", LONG, async () => {
  const { code, checks } = await auditOf((await appFor()).urlWith("silent-once"), ["--only", "cut-shown"]);
  expect(checks["cut-shown"]).toMatchObject({ verdict: "review", message: expect.stringMatching(/^Seen once/) });
  expect(code).toBe(0);
});

test("a list of conversations that shows the answer too is not taken for the chat", LONG, async () => {
  const { checks } = await auditOf((await appFor()).urlWith("chat-list"), ["--only", "own-thread,order,follows"]);
  const verdictsOf = (id) => checks[id].cases.map(({ verdict }) => verdict);
  // The list shows the old run's error too, which the audit cannot tell from a banner at the side.
  expect(["own-thread", "order", "follows"].map(verdictsOf)).toEqual([["pass", "review"], ["pass"], ["pass"]]);
});

test("a sound answer widget passes the checks for widgets", LONG, async () => {
  const ids = ["no-script", "follow-up", "follow-up-off", "no-answer"];
  expect((await auditOf((await appFor()).urlWith("widget"), ["--only", `${ids}`])).having("pass")).toEqual(ids);
});

test("a broken answer widget fails them", LONG, async () => {
  const ids = ["no-script", "follow-up", "follow-up-off", "no-answer"];
  const url = (await appFor()).urlWith(
    "widget,blank-follow-up,ignores-follow-up-off,spins-without-answer,citation-html",
  );
  expect((await auditOf(url, ["--only", `${ids}`])).having("fail")).toEqual(ids);
});

test("a call that the UI leaves unanswered fails history, and the report shows the messages", LONG, async () => {
  const { having, cwd } = await auditOf((await appFor()).urlWith("tool,leaves-call-open"), ["--only", "history"]);
  expect(having("fail")).toEqual(["history"]);
  expect(readFileSync(join(cwd, "audit-report/report.md"), "utf8")).toMatch(/The UI sent:.*"name": "show_route"/s);
});
