import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Validator } from "@seriousme/openapi-schema-validator";
import Ajv from "ajv/dist/2020.js";
import { marked } from "marked";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folderOf } from "../support/files.js";
import { ANSWER, ask, eventsOf, FOLLOW_UP, mockFor, post } from "../support/mock.js";

const HOSTILE = "<script>x</script> | ``` [a](b)\n# Title\nend; UI->>X: %%{init}%%";
const FILES = {
  "responses/fees.md":
    '---\ncitations: [{ title: Fees, url: "https://example.com/fees" }]\n---\nIt is **free** for now.',
  "responses/why.yaml": "when: { after: fees, keywords: [why] }\nsteps: [{ wait: 10m }, { text: Because. }]",
  "responses/login.yaml": "steps: [{ http: { status: 401, json: { error: { code: expired } } } }]",
  "responses/refund.yaml":
    "steps:\n  - state: { open: 1 }\n  - { tool: refund, args: { id: 7 }, approval: Refund?, result: { ok: true } }\n  - { if: { approved: true }, then: [{ text: Sent. }], else: [{ error: { message: Kept., code: KEPT } }] }",
  "responses/odd.json": JSON.stringify({
    description: HOSTILE,
    example: `odd ${HOSTILE}`,
    steps: [{ custom: HOSTILE, value: { [HOSTILE]: 1 } }, { ask: HOSTILE }, { text: HOSTILE }],
  }),
  "responses/api.yaml":
    'routes:\n  GET /api/users/:id: [{ if: { params.id: "0" }, status: 404 }, { json: { id: "{{params.id}}", age: 3 } }]',
};

async function contractOf(files) {
  const cwd = folderOf(files);
  expect(await cli(["contract"], { cwd })).toMatchObject({ code: 0, stderr: "" });
  const [readme, openapi] = ["README.md", "openapi.json"].map((name) =>
    readFileSync(join(cwd, "contract", name), "utf8"),
  );
  return { cwd, readme, openapi, document: JSON.parse(openapi) };
}

test("an outside validator accepts the document, and the mock's own streams fit it", async () => {
  const { cwd, document } = await contractOf(FILES);
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
  const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema(document, "contract");
  const fits = (route, event) => {
    const [path] = Object.keys(document.paths).filter((one) => one.endsWith(`/${route}`));
    const { data } = document.paths[path].post.responses[200].content["text/event-stream"].itemSchema.properties;
    return ajv.validate(`contract${data.contentSchema.$ref}`, event);
  };
  const mock = await mockFor({ responses: join(cwd, "responses") });
  const answer = await eventsOf(post(mock.url + ANSWER, { q: "fees disabled" }));
  const followUp = await eventsOf(post(mock.url + FOLLOW_UP, { q: "error", conversationId: answer[0].threadId }));
  for (const [route, events] of Object.entries({ answer, "follow-up": followUp, agent: await ask(mock, "refund") }))
    expect(
      events.filter((event) => !fits(route, event)),
      route,
    ).toEqual([]);
  expect(fits("answer", { type: "CUSTOM", name: "citations", value: { citations: [{ title: 1 }] } })).toBe(false);
  expect(fits("answer", { type: "STEP_STARTED" })).toBe(false);
  expect(Object.keys(document.paths["/agent"].post.responses)).toEqual(["200", "400", "401"]);
  expect(Object.keys(document.paths["/api/users/{id}"].get.responses)).toEqual(["200", "404"]);
});

test("the README tells each scenario with joined deltas, and users' text stays text", async () => {
  const { readme } = await contractOf(FILES);
  for (const part of [
    '"delta":"It is **free** for now."',
    "If the user declines",
    "| `KEPT` | Kept. |",
    "| `open` | `number` |",
    "agui-mock diff responses",
  ])
    expect(readme).toContain(part);
  const html = marked.parse(readme);
  expect([html.match(/<h1/g).length, html.match(/<a /g).length, html.includes("<script")]).toEqual([1, 1, false]);
  const diagrams = marked.lexer(readme).filter(({ lang }) => lang === "mermaid");
  expect(diagrams).toHaveLength(4);
  for (const line of diagrams.flatMap(({ text }) => text.split("\n").slice(1)))
    expect(line.replace(/#\d+;/g, "")).toMatch(/^ {2}(UI->>Backend|Backend-->>UI): [^;#<>%:`]*$/);
});

test("the same folder gives the same bytes, and only an earlier contract is replaced", async () => {
  const [first, second] = [await contractOf(FILES), await contractOf(FILES)];
  expect([second.readme, second.openapi]).toEqual([first.readme, first.openapi]);
  const { cwd } = first;
  expect((await cli(["contract"], { cwd })).code).toBe(0);
  writeFileSync(join(cwd, "README.md"), "Mine");
  expect(await cli(["contract", "--out", "."], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("README.md"),
  });
  expect(readFileSync(join(cwd, "README.md"), "utf8")).toBe("Mine");
});

test("with no files, it covers the bundled answer, follow-up and errors", async () => {
  const { readme, document } = await contractOf({});
  expect(Object.keys(document.paths).map((path) => path.split("/").at(-1))).toEqual(["answer", "follow-up"]);
  expect(readme).toContain("KNOWLEDGE:SSE_TURN_LIMIT_REACHED");
});
