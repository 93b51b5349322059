import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands/index.js";
import { cli, serving } from "../support/cli.js";
import { folderOf, ROOT } from "../support/files.js";
import { ask, mockFor, post, runInput } from "../support/mock.js";

const QUICK = ["--port", "0", "--speed", "instant"];

describe("serving", () => {
  test("the banner has the URL first, the routes, the keywords and a curl line that works", async () => {
    const { url, output } = await serving(QUICK);
    await expect.poll(() => output.stdout).toContain("Ctrl-C");
    for (const part of ["/agent", "/answer", "/follow-up", "error", "disabled", "#help"])
      expect(output.stdout).toContain(part);
    const [, address, body] = /curl -N (\S+) -d '(.*)'/.exec(output.stdout);
    expect(address.startsWith(url)).toBe(true);
    expect(await (await post(address, body)).text()).toContain("RUN_FINISHED");
  });

  test("Ctrl-C stops it with a stream open", async () => {
    const { url, child, exited } = await serving(QUICK);
    const response = await post(`${url}/agent`, runInput("#stall=1h"));
    child.kill("SIGINT");
    await expect(response.text()).rejects.toThrow();
    expect((await exited).code).toBe(0);
  });

  test("a busy port gets a message that names --port", async () => {
    const { port } = new URL((await mockFor()).url);
    expect(await cli([], { env: { PORT: port } })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/in use.*--port/),
    });
  });

  test("a run is one line of the log, whatever its prompt holds", async () => {
    const mock = await serving(QUICK);
    await ask(mock, "weather\n\u001b[2J\u009b\u202e #tiny");
    await expect.poll(() => mock.output.stdout).toContain("finished");
    expect(mock.output.stdout.trimEnd().split("\n").at(-1)).toMatch(
      /^[\d:]+ agent "weather\\n\\u001b\[2J\\u009b\\u202e" → weather \(keyword "weather"\) #tiny: finished/,
    );
  });

  test("LOG_PRETTY=false gives JSON lines", async () => {
    const mock = await serving(QUICK, { env: { LOG_PRETTY: "false" } });
    await ask(mock, "error");
    await expect.poll(() => mock.output.stdout).toMatch(/failed.*\n/);
    expect(
      mock.output.stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toMatchObject([{ url: mock.url }, { route: "agent", prompt: "error", scenario: "error", status: "failed" }]);
  });

  test("--seed and --faults apply to every run, in any process", async () => {
    const bytes = async () => {
      const { url } = await serving([...QUICK, "--seed", "3", "--faults", "named tiny"]);
      return (await post(`${url}/agent`, runInput("Hi"))).text();
    };
    const first = await bytes();
    expect([first.startsWith("event: message"), await bytes()]).toEqual([true, first]);
  });
});

describe("settings", () => {
  // Each source holds a wrong value, so the complaint tells which one won.
  const complaint = async (args, options) => /but is "(.*)"/.exec((await cli(args, options)).stderr)?.[1];

  test("a flag beats a variable, which beats the file", async () => {
    const cwd = folderOf({ "my.env": "\uFEFF# Ports\r\nPORT=file\r\n" });
    const env = { PORT: "variable" };
    expect(await complaint(["--env", "my.env", "--port", "flag"], { cwd, env })).toBe("flag");
    expect(await complaint(["--env", "my.env"], { cwd, env })).toBe("variable");
    expect(await complaint(["--env", "my.env"], { cwd })).toBe("file");
  });

  test("server.js reads the .env beside it, and the installed command reads none", async () => {
    const cwd = folderOf({ ".env": "LOG_LEVEL=beside", "package.json": '{"type": "module"}' });
    cpSync(join(ROOT, "server.js"), join(cwd, "server.js"));
    symlinkSync(join(ROOT, "dist"), join(cwd, "dist"), "junction");
    expect(await complaint(["run", "Hi"], { program: join(cwd, "server.js") })).toBe("beside");
    expect((await cli(["run", "Hi"], { cwd })).code).toBe(0);
  });

  test.each([
    [["--prot", "1"], 'Did you mean "--port"'],
    [["--port"], "--port needs a value"],
    [["--speed", "fast"], '--speed must be a number above 0, or "instant", but is "fast"'],
    [["--faults", "drop cut"], "--faults: drop and cut contradict"],
    [["--allow-origin", "*"], "--allow-origin must be an origin"],
    [["--env", "missing.env"], '"missing.env"'],
    [["lst"], 'Did you mean "list"'],
  ])("%j is wrong use", async (args, message) => {
    expect(await cli(args)).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
  });

  test.each(COMMANDS)("$name has --help, with its flags", async ({ name, flags }) => {
    const { code, stdout } = await cli([name, "--help"]);
    expect(code).toBe(0);
    for (const flag of [...Object.keys(flags), "help"]) expect(stdout).toContain(`--${flag}`);
  });

  test("--version is the package's", async () => {
    expect((await cli(["--version"])).stdout).toBe(`${JSON.parse(readFileSync(join(ROOT, "package.json"))).version}\n`);
  });
});

test("init writes starters that play, and never overwrites", async () => {
  const cwd = folderOf({ "responses/Pricing.yaml": "steps: [text: Mine]" });
  expect((await cli(["init"], { cwd })).code).toBe(0);
  expect(readdirSync(join(cwd, "responses")).sort().join(" ")).toBe(
    ".scenario.schema.json Pricing.yaml refund.yaml sso-time.md sso.md stubs.yaml threads.yaml",
  );
  expect((await cli(["init", "new/folder"], { cwd })).code).toBe(0);
  const all = await cli(["run", "--all", "--responses", "new/folder"], { cwd });
  expect(all).toMatchObject({
    code: 0,
    stderr: "",
    stdout: expect.stringMatching(/ok +pricing\nok +refund\nok +sso\nok +sso-time\n.*ok +error\n.* 0 failed/s),
  });
});

describe("run", () => {
  test("plays a turn, or prints its events", async () => {
    expect((await cli(["run", "the", "weather"])).stdout).toMatch(/call get_weather.*result.*21 °C/s);
    const { stdout } = await cli(["run", "--json", "--route", "answer", "error"]);
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).type),
    ).toEqual(["RUN_STARTED", "CUSTOM", "RUN_ERROR"]);
  });

  test("with no prompt, offers a menu", async () => {
    const cwd = folderOf({ "responses/mine.md": "My answer." });
    expect((await cli(["run"], { cwd, input: "1\n" })).stdout).toMatch(/1 mine.*weather.*My answer\./s);
  });

  test("--all fails when an example picks another scenario", async () => {
    const cwd = folderOf({ "responses/mine.md": "---\nexample: An error\n---\nHi" });
    expect(await cli(["run", "--all"], { cwd })).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/FAIL +mine.*picks error/),
    });
  });
});
