import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { serving } from "../../test/support/cli.js";
import { folderOf } from "../../test/support/files.js";
import { ask, mockFor } from "../../test/support/mock.js";
import { copied, open, pick, press, region, textIn } from "./browser.js";

const card = (page, name) => page.getByRole("article", { name, exact: true });
const titles = (page) => page.getByRole("article").getByRole("heading").allTextContents();

test("the catalogue has every scenario and fault, with what a good UI does", async () => {
  const { url } = await mockFor({ scenarios: { pricing: "Ten a month." } });
  const page = await open(url);
  const [scenarios, faults] = await Promise.all(
    ["scenarios", "triggers"].map(async (path) => (await fetch(`${url}/__mock/${path}`)).json()),
  );
  await textIn(region(page, "Your scenarios")).toContain("pricing");
  expect((await titles(page)).sort()).toEqual(
    [...scenarios.map(({ name }) => name), ...faults.map(({ usage }) => usage), "disabled", "#help"].sort(),
  );
  await textIn(card(page, "#slow")).toContain(faults.find(({ name }) => name === "slow").goodUi);
});

test("search finds by keyword and description, and says when nothing matches", async () => {
  const scenarios = { refund: { when: { keywords: ["money back"] }, steps: [{ text: "Done." }] } };
  const page = await open((await mockFor({ scenarios })).url);
  await page.getByRole("searchbox").fill("MONEY back");
  await expect.poll(() => titles(page)).toEqual(["refund"]);
  await pick(page, "Faults");
  await textIn(page.getByRole("main")).toContain("Nothing matches");
  await page.getByRole("searchbox").fill("buffering proxy");
  await expect.poll(() => titles(page)).toEqual(["#burst"]);
  await pick(page, "Scenarios");
  await page.getByRole("searchbox").fill("error answer route");
  await card(page, "error").getByRole("link").press("Enter");
  await expect.poll(() => page.getByRole("radio", { name: "answer" }).isChecked()).toBe(true);
});

test("what a test has added is listed, and a stub's curl command calls it", async () => {
  const mock = await mockFor({ routes: { "GET /api/me": { status: 500 } } });
  const page = await open(mock.url);
  const replies = [{ if: { "query.as": "guest" }, status: 401 }, { json: { name: "Ada" } }];
  mock.use({ scenarios: { pricing: "Ten a month." }, routes: { "GET /api/me": replies } });
  await textIn(region(page, "Your scenarios")).toContain("pricing");
  await textIn(region(page, "Your stubs")).toMatch(/1GET \/api\/meAnswers 401 if .*guest.*, or else 200\./);
  const command = await copied(page, card(page, "GET /api/me"), "Copy");
  const { stdout } = await promisify(execFile)("sh", ["-c", command], { env: { PATH: process.env.PATH } });
  expect(stdout).toContain('{"name":"Ada"}');
});

test("the copied text picks its scenario", async () => {
  const mock = await mockFor();
  const page = await open(mock.url);
  await ask(mock, await copied(page, card(page, "weather"), "Copy"));
  expect(mock.runs()[0].scenario).toBe("weather");
});

test("a scenario and faults apply to the next run only, and can be taken back", async () => {
  const mock = await mockFor();
  const page = await open(mock.url);
  const armed = page.getByRole("status").filter({ hasText: "The next run gets" });
  for (const [name, shown] of [
    ["weather", "#weather"],
    ["#named", "#weather #named"],
    ["#tiny", "#weather #named #tiny"],
    ["#named", "#weather #tiny"],
  ]) {
    await press(card(page, name), "Apply to next run");
    await textIn(armed).toBe(`The next run gets${shown}Cancel`);
  }
  await ask(mock, "Hello");
  await textIn(armed).toBe("");
  await press(card(page, "error"), "Apply to next run");
  await press(armed, "Cancel");
  await textIn(armed).toBe("");
  await ask(mock, "Hello");
  expect(mock.runs()).toMatchObject([
    { scenario: "weather", faults: ["tiny"] },
    { scenario: "default", faults: [] },
  ]);
});

test("faults that contradict each other are explained", async () => {
  const page = await open((await mockFor()).url);
  await press(card(page, "#slow"), "Apply to next run");
  await page.getByText("The next run gets").waitFor();
  await press(card(page, "#instant"), "Apply to next run");
  await textIn(page.getByRole("status")).toContain("slow and instant contradict each other");
});

test("a broken file shows with its line until it is mended, and a new file appears", async () => {
  const folder = folderOf({ "refund.yaml": "steps:\n  - text: Done.\n" });
  const page = await open((await serving(["--port", "0", "--responses", folder])).url);
  writeFileSync(join(folder, "refund.yaml"), "steps:\n  - text: Done.\n  - txt: Oops\n");
  await textIn(region(page, "Problems")).toMatch(/refund\.yaml:3:5 unknown step "txt"/);
  writeFileSync(join(folder, "refund.yaml"), "steps:\n  - text: Mended.\n");
  writeFileSync(join(folder, "pricing.md"), "Ten a month.");
  await textIn(region(page, "Problems")).toBe("");
  await textIn(region(page, "Your scenarios")).toContain("pricing");
});

test("the banner points to the console, and lists short keywords with the user's first", async () => {
  const folder = folderOf({ "zebra.yaml": "when: { routes: [agent] }\nsteps: [{ text: Stripes. }]\n" });
  const { url, output } = await serving(["--port", "0", "--responses", folder]);
  await expect.poll(() => output.stdout).toMatch(/some routes +zebra, .*weather/);
  expect(output.stdout).toContain(`Console\n  Open ${url} `);
  expect(output.stdout).not.toContain("Show me");
});
