import { expect, test } from "vitest";
import { filesOf } from "../docs/pages.js";
import { mockFor, post, runInput } from "../support/mock.js";
import { threadWith } from "./thread.js";

const scenarios = filesOf("docs/conversations.md");

test("the manual's wizard books a trip", async () => {
  const thread = threadWith({ scenarios });
  await thread.say("Book a ski trip");
  await thread.say("Oslo");
  expect((await thread.resume(await thread.say("May"), { approved: true })).text).toBe("Booked as X42.");
});

test("the manual's surface answers its click", async () => {
  const thread = threadWith({ scenarios });
  const { surfaceId } = (await thread.say("hotel")).events[1].content.a2ui_operations[0].createSurface;
  const forwardedProps = { a2uiAction: { userAction: { name: "reserve", surfaceId } } };
  expect((await thread.run({ forwardedProps })).text).toBe("You chose reserve.");
});

test("the manual's expired token gets a 401", async () => {
  const { url } = await mockFor({ scenarios });
  const reply = await post(`${url}/agent`, runInput("hotel"), { headers: { authorization: "Bearer expired" } });
  expect(reply.status).toBe(401);
});

test.each([
  ["yes", "I refunded"],
  [{ accepted: true }, "I refunded"],
  ["no", "You rejected"],
])("the bundled approval takes %j as the manual says", async (reply, words) => {
  const thread = threadWith({});
  expect((await thread.resume(await thread.say("#approval"), reply)).text).toContain(words);
});
