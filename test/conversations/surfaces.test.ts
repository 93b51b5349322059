import { AgentCapabilitiesSchema } from "@ag-ui/core/schemas";
import { expect, test } from "vitest";
import { eventsOf, mockFor, post, runInput } from "../support/mock.js";
import { threadWith } from "./thread.js";

const text = (words) => [{ id: "root", component: "Text", text: words }];
const button = [{ id: "root", component: "Button", child: "root", action: { event: { name: "pay" } } }];
const surfacesIn = (messages) =>
  messages.filter(({ role }) => role === "activity").map(({ content }) => content.a2ui_operations);
const operationsIn = (events) => events.find(({ type }) => type === "ACTIVITY_SNAPSHOT")?.content.a2ui_operations;

test("a later step with the same surface name updates it in place, also after a click", async () => {
  const steps = [
    { a2ui: text("Loading"), surface: "cart" },
    { a2ui: text("Another") },
    { a2ui: button, surface: "cart" },
    { a2ui: text("Paid"), surface: "cart" },
  ];
  const thread = threadWith({ scenarios: { cart: { steps } } });
  await thread.say("cart");
  const [cart, ...others] = surfacesIn(thread.agent.messages);
  expect([cart[1].updateComponents.components, others.length]).toEqual([button, 1]);
  const { surfaceId } = cart[0].createSurface;
  await thread.run({ forwardedProps: { a2uiAction: { userAction: { name: "pay", surfaceId } } } });
  const after = surfacesIn(thread.agent.messages);
  expect([after[0][1].updateComponents, after.length]).toEqual([{ surfaceId, components: text("Paid") }, 2]);
});

test("CopilotKit's runtime gets its own catalog id, and draws what a tool renders", async () => {
  const given = [{ version: "v0.9", createSurface: { surfaceId: "s2", catalogId: "mine" } }];
  const scenarios = {
    render: { steps: [{ tool: "render_a2ui", args: { surfaceId: "s1", components: text("Hi") } }] },
    result: { steps: [{ tool: "show", result: { a2ui_operations: given } }] },
  };
  const { url } = await mockFor({ scenarios });
  const run = (prompt) =>
    eventsOf(post(`${url}/api/copilotkit/agent/default/run`, runInput(prompt, { threadId: prompt })));
  expect(operationsIn(await run("#a2ui"))[0].createSurface.catalogId).toMatch(/v0_9\/basic_catalog.json$/);
  expect(operationsIn(await run("result"))).toEqual(given);
  const rendered = await run("render");
  expect(operationsIn(rendered)[1].updateComponents).toEqual({ surfaceId: "s1", components: text("Hi") });
  expect(rendered.slice(-2)).toMatchObject([{ content: '{"status":"rendered"}' }, { type: "RUN_FINISHED" }]);
  expect(rendered.at(-1).outcome.pendingToolCallIds).toBeUndefined();

  const { capabilities } = (await (await fetch(`${url}/api/copilotkit/info`)).json()).agents.default;
  expect(AgentCapabilitiesSchema.parse(capabilities)).toEqual(capabilities);
});
