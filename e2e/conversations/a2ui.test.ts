import { Catalog, MessageProcessor } from "@a2ui/web_core/v0_9";
import { BASIC_COMPONENTS } from "@a2ui/web_core/v0_9/basic_catalog";
import { MessageProcessor as LatestProcessor } from "a2ui-web-core-latest/v0_9";
import { expect, test } from "vitest";
import { threadWith } from "../../test/conversations/thread.js";

test("A2UI's own library accepts the bundled surface, whose click goes on and never repeats the prompt", async () => {
  const thread = threadWith({});
  const { events } = await thread.say("#a2ui");
  const operations = events.find(({ type }) => type === "ACTIVITY_SNAPSHOT").content.a2ui_operations;
  const { surfaceId, catalogId } = operations[0].createSurface;
  const processor = new MessageProcessor([new Catalog(catalogId, BASIC_COMPONENTS)]);
  processor.processMessages(operations);
  expect(processor.model.getSurface(surfaceId).dataModel.get("/restaurant")).toBe("The Olive Tree");
  for (const { id: _, component, ...properties } of operations[1].updateComponents.components) {
    BASIC_COMPONENTS.find(({ name }) => name === component).schema.parse(properties);
  }
  const click = (id) => {
    const userAction = { name: "reserve_table", surfaceId: id, context: { restaurant: "Zia" } };
    return thread.run({ forwardedProps: { a2uiAction: { userAction } } });
  };
  expect((await click(surfaceId)).text).toContain("**Zia** is reserved");
  expect((await click("another")).entry.scenario).toBe("acknowledge");
});

test("the default catalog is the one that A2UI's own renderer has", async () => {
  const { basicCatalog } = await import("a2ui-web-core-latest/v0_9/basic_catalog");
  const { events } = await threadWith({}).say("#a2ui");
  const operations = events.find(({ type }) => type === "ACTIVITY_SNAPSHOT").content.a2ui_operations;
  const processor = new LatestProcessor([basicCatalog]);
  processor.processMessages(operations);
  expect(processor.model.getSurface(operations[0].createSurface.surfaceId)).toBeDefined();
});
