import { createServer } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { aguiMock } from "../../dist/esm/vite.js";
import { folderOf } from "../../test/support/files.js";
import { post, runInput } from "../../test/support/mock.js";
import { copied, goTo, open, over, pick, press, region, send, textIn, tryIt } from "./browser.js";

test("Try it holds an ask dialogue, a tool's approval and several interrupts", async () => {
  const trip = [
    { ask: "Where to?", as: "city" },
    { tool: "book", args: { city: "{{answers.city}}" }, approval: "Book {{answers.city}}?", result: { code: "X42" } },
    {
      interrupt: [
        { reason: "extra", message: "Add a bag?" },
        { reason: "extra", message: "Add a meal?" },
      ],
    },
    { text: "Bag: {{reply.0.approved}}. Meal: {{reply.1.approved}}." },
  ];
  const { page, chat } = await tryIt({ scenarios: { trip: { steps: trip } } });
  await send(page, "trip");
  await over(page);
  await send(page, "Oslo");
  await textIn(chat).toContain("Waiting for you: Book Oslo?");
  await press(chat, "Approve");
  await textIn(chat).toMatch(/Tool result book.*X42/);
  await press(chat.getByRole("form", { name: "Add a meal?" }), "Decline");
  await textIn(chat).toContain("Answered (Decline): Add a meal?");
  await press(chat.getByRole("form", { name: "Add a bag?" }), "Approve");
  await textIn(chat).toContain("Bag: true. Meal: false.");
});

test("an A2UI surface is drawn from its data, and its button sends what was typed", async () => {
  const context = { note: { path: "/note" }, item: { path: "name" } };
  const a2ui = [
    { id: "root", component: "Column", children: ["note", "level", "items"] },
    { id: "note", component: "TextField", label: "Note", value: { path: "/note" } },
    { id: "level", component: "Slider", label: "Level", max: 5, value: 2 },
    { id: "items", component: "List", children: { componentId: "pick", path: "/items" } },
    { id: "pick", component: "Button", child: "name", action: { event: { name: "order", context } } },
    { id: "name", component: "Text", text: { path: "name" } },
  ];
  const data = { note: "", items: [{ name: "Tea" }, { name: "Cake" }] };
  const steps = [{ a2ui, data }, { text: "{{reply.name}}: {{reply.context.item}}, {{reply.context.note}}." }];
  const { mock, page, chat } = await tryIt({ scenarios: { menu: { steps } } });
  await send(page, "menu");
  await textIn(chat.getByRole("group", { name: "A2UI surface" })).toMatch(/Slider · Level · 2TeaCake/);
  await over(page);
  await chat.getByLabel("Note").fill("no cream");
  await press(chat, "Cake");
  await textIn(chat).toContain("order: Cake, no cream.");
  const { messages, forwardedProps } = mock.runs()[1].request;
  expect(messages.filter(({ role }) => role === "user")).toHaveLength(1);
  expect(forwardedProps.a2uiAction.userAction).toMatchObject({ name: "order", sourceComponentId: "pick" });
});

test("a CopilotKit app's tools are listed with a #tool= that works in Try it, and warnings are shown", async () => {
  const { mock, page, chat } = await tryIt({ scenarios: { typo: "Hello {{answers.nobody}}." } });
  const parameters = { type: "object", properties: { zoom: { const: 7 } }, required: ["zoom"] };
  const tools = [{ name: "showMap", description: "Draws a map.", parameters }];
  // CopilotKit's single-route mode wraps the run's body.
  const call = { method: "agent/run", params: { agentId: "default" }, body: runInput("Hello", { tools }) };
  await (await post(`${mock.url}/api/copilotkit`, call)).text();
  await goTo(page, "Live runs");
  await pick(page, "Request");
  await textIn(region(page, "Request")).toContain("POST /api/copilotkit");
  await pick(page, "Tools");
  expect(await copied(page, region(page, "Tools"), "Copy #tool=showMap")).toBe("#tool=showMap");

  await goTo(page, "Catalogue");
  await region(page, "Your UI's tools").getByRole("link").press("Enter");
  await press(page, "Send");
  await textIn(chat).toMatch(/Tool call showMap.*"zoom": 7.*the result of showMap/);
  await page.getByLabel("Another reply").fill("Map drawn");
  await page.keyboard.press("Enter");
  await textIn(chat.locator(".markdown")).toContain("Map drawn");

  await send(page, "typo");
  await textIn(chat.locator(".notice")).toContain("answers.nobody");
  await textIn(chat).toContain(mock.runs().at(-1).warnings[0]);
});

test("inside Vite, the console at /__mock/ sends runs and shows fixtures", async () => {
  const server = await createServer({
    root: folderOf({ "index.html": "<h1>My app</h1>" }),
    configFile: false,
    logLevel: "silent",
    server: { host: "127.0.0.1", port: 0 },
    plugins: [aguiMock({ speed: "instant", responses: [], logLevel: "silent" })],
  });
  onTestFinished(() => server.close());
  await server.listen();
  const page = await open(`${server.resolvedUrls.local[0]}__mock/#try`);
  await send(page, "#approval");
  await press(page, "Approve");
  await textIn(region(page, "Conversation")).toContain("I refunded");
  await page.getByLabel("Prompt").fill("Hello");
  expect(await copied(page, page, "Copy link")).toContain("/__mock/#try?");
  await goTo(page, "Fixtures");
  await textIn(region(page, "Messages")).toContain("tool-result");
});
