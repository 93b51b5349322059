import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { serving } from "../../test/support/cli.js";
import { folderOf } from "../../test/support/files.js";
import { ANSWER, eventsOf, mockFor, post, textOf } from "../../test/support/mock.js";
import { open, pick, press, region, send, TEAM_HOST, textIn, tryIt } from "./browser.js";

const FORM = { name: "parking", keywords: ["parking"], text: "Level 2.", sources: [] };
const save = (url, form, origin = url) =>
  post(`${url}/__mock/console/answers`, form, { headers: origin ? { origin } : {} });

test("a run that fell to the default offers the form, whose answer then plays with its source", async () => {
  const responses = folderOf();
  const { page, chat } = await tryIt({ responses });
  await pick(page, "answer");
  await send(page, "Where can I park?");
  await page.getByRole("link", { name: "Write an answer for this prompt" }).press("Enter");
  await expect.poll(() => page.getByLabel("Keywords").inputValue()).toBe("Where can I park");
  await page.getByLabel("Answer, in Markdown").fill("On **level 2**.");
  await press(page, "Add a source");
  await page.getByLabel("Title of source 1").fill("Site map");
  await page.getByLabel("Address of source 1").fill("https://example.com/map");
  await press(page, "Save");
  await page.getByRole("main").getByRole("link", { name: "Try it" }).press("Enter");
  await page.getByLabel("Prompt").press("Enter");
  await textIn(chat).toContain("On level 2.");
  expect(await chat.getByRole("link", { name: "Site map" }).getAttribute("href")).toBe("https://example.com/map");
  expect(readdirSync(responses)).toEqual(["where-can-i-park.md"]);
});

test("a refusal keeps what was typed, and the file that was there", async () => {
  const responses = folderOf({ "parking.yaml": "steps: [{ text: Mine }]" });
  const page = await open(`${(await mockFor({ responses })).url}/#new`);
  await page.getByLabel("Name").fill("Parking");
  await page.getByLabel("Answer, in Markdown").fill("Typed");
  await press(page, "Save");
  await textIn(page.getByRole("form")).toContain('The name "Parking" is taken');
  await textIn(region(page, "Preview")).toBe("Typed");
  expect(readdirSync(responses)).toEqual(["parking.yaml"]);
});

test("what is typed stays text, in the front matter too", async () => {
  const responses = folderOf();
  const { url } = await mockFor({ responses });
  const odd = 'x"]\n---\nfaults: drop\n# {{prompt}}';
  const sources = [{ title: odd, url: "https://example.com/{{prompt}}" }];
  expect((await save(url, { ...FORM, keywords: ["parking", odd], text: `---\n${odd}`, sources })).status).toBe(201);
  const events = await eventsOf(post(url + ANSWER, { q: "parking" }));
  expect(textOf(events)).toBe(`---\n${odd}`);
  expect(events.find(({ name }) => name === "citations").value.citations).toMatchObject([
    { title: odd, uri: sources[0].url },
  ]);
  expect(events.at(-1).type).toBe("RUN_FINISHED");
});

test.each([
  ["a path", { name: "../up" }, undefined, 400],
  ["another ending", { name: "a.scenario.mjs" }, undefined, 400],
  ["a bundled name", { name: "default" }, undefined, 409],
  ["a script as a source", { sources: [{ title: "a", url: "javascript:1" }] }, undefined, 400],
  ["another local page", {}, "http://localhost:5173", 403],
  ["no page", {}, "", 403],
])("%s is refused", async (_, change, origin, status) => {
  const responses = folderOf();
  const { url } = await mockFor({ responses });
  expect([(await save(url, { ...FORM, ...change }, origin)).status, readdirSync(responses)]).toEqual([status, []]);
});

test.each([
  [[], "--allow-saving", []],
  [["--allow-saving"], "Saved", ["parking.md"]],
])("under a team's name, with the flags %j, the form says %s", async (flags, words, files) => {
  const folder = folderOf();
  const { url } = await serving(["--port", "0", "--responses", folder, "--allow-host", TEAM_HOST, ...flags]);
  const page = await open(`${url.replace("localhost", TEAM_HOST)}/#new`);
  await page.getByLabel("Name").fill("parking");
  await page.getByLabel("Answer, in Markdown").fill("Level 2.");
  await press(page, "Save");
  await textIn(page.getByRole("form")).toContain(words);
  expect(readdirSync(folder)).toEqual(files);
});
