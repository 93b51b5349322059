import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build, createServer, preview } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { aguiMock } from "../../dist/esm/vite.js";
import { folderOf } from "../../test/support/files.js";
import { eventsOf, post, runInput, textOf } from "../../test/support/mock.js";
import { raw } from "../../test/support/raw.js";
import { sharedChromium } from "../support/page.js";

const openPage = sharedChromium();

function configOf(more = {}) {
  const root = folderOf({ "index.html": '<h1>My app</h1><script type="module">console.log(1)</script>' });
  const options = { paths: ["/api/chat"], speed: "instant", responses: [], logLevel: "silent" };
  const plugin = aguiMock({
    ...options,
    scenarios: { default: "From the mock" },
    routes: { "GET /api/me": { json: "Ada" } },
  });
  const address = { host: "127.0.0.1", port: 0 };
  return { root, configFile: false, logLevel: "silent", server: address, preview: address, plugins: [plugin], ...more };
}

const SERVERS = {
  dev: async (config) => (await createServer(config)).listen(),
  async preview(config) {
    await build(config);
    return preview(config);
  },
};

async function start(mode, more?) {
  const server = await SERVERS[mode](configOf(more));
  onTestFinished(() => server.close());
  return server.resolvedUrls.local[0];
}

test.each(Object.keys(SERVERS))("in %s it serves runs, stubs and the controls beside the app", async (mode) => {
  const url = await start(mode);
  expect(textOf(await eventsOf(post(`${url}api/chat`, runInput("Hi"))))).toBe("From the mock");
  expect(await (await fetch(`${url}api/me`)).json()).toBe("Ada");
  expect(await (await fetch(`${url}__mock/runs`)).json()).toMatchObject([{ path: "/api/chat" }]);
  expect((await raw(`${url}__mock/runs`, { headers: { origin: "https://other.example" } })).status).toBe(403);
  for (const path of ["", "health", "ui/showSimpleHtml"])
    expect(await (await fetch(url + path)).text()).toContain("My app");
});

test("the console works under /__mock/", async () => {
  const url = await start("dev");
  const page = await openPage();
  await page.goto(`${url}__mock/#try`);
  await page.getByLabel("Prompt").fill("Hello");
  await page.getByLabel("Prompt").press("Enter");
  await page.getByText("From the mock").first().waitFor();
  await page.goto(`${url}__mock/#fixtures?name=showSimpleHtml`);
  await expect.poll(() => page.frames()[1]?.url()).toContain("/__mock/ui/showSimpleHtml");
});

test("a build is the same with the plugin and without it", async () => {
  const outputs = [];
  for (const config of [configOf(), configOf({ plugins: [] })]) {
    await build(config);
    const assets = join(config.root, "dist/assets");
    outputs.push(readdirSync(assets).map((name) => readFileSync(join(assets, name), "utf8")));
  }
  expect(outputs[0]).toEqual(outputs[1]);
});

test("a wrong option throws in the config", () => {
  expect(() => aguiMock({ path: "/api/chat" })).toThrow('Did you mean "paths"');
});

test.each([
  ["dev", "server", true],
  ["dev", "server", [".example.test"]],
  ["preview", "preview", ["app.example.test"]],
])("in %s, %s.allowedHosts as %j opens the controls", async (mode, field, allowedHosts) => {
  const url = await start(mode, { [field]: { host: "127.0.0.1", port: 0, allowedHosts } });
  expect((await raw(`${url}__mock/runs`, { headers: { host: "app.example.test" } })).status).toBe(200);
});

test("a preflight for the mock allows credentials", async () => {
  const headers = { origin: "http://localhost:6006", "access-control-request-method": "POST" };
  const reply = await fetch(`${await start("dev")}api/chat`, { method: "OPTIONS", headers });
  expect(reply.headers.get("access-control-allow-credentials")).toBe("true");
});

test("under a base, with responses in a root that is not the working folder", async () => {
  const root = folderOf({ "index.html": "My app", "mocks/default.md": "From the root" });
  const plugins = [aguiMock({ paths: ["/api/chat"], responses: "mocks", speed: "instant" })];
  const url = await start("dev", { root, base: "/shop/", plugins });
  expect(textOf(await eventsOf(post(`${url}api/chat`, runInput("Hi"))))).toBe("From the root");
  expect(await (await fetch(`${url}__mock/runs`)).json()).toHaveLength(1);
});
