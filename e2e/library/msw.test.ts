import { HttpResponse, http } from "msw";
import { setupServer } from "msw/node";
import { expect, onTestFinished, test } from "vitest";
import { createMock } from "../../dist/esm/browser.js";
import { eventsOf, post, runInput, textOf } from "../../test/support/mock.js";

test("by the manual's recipe for MSW, an answer streams, and #no-cors and #drop are rejections", async () => {
  const mock = createMock({ speed: "instant", scenarios: { default: "Hello there" } });
  const server = setupServer(
    http.post("*/agent", ({ request }) => mock.fetch(request).catch(() => HttpResponse.error())),
  );
  server.listen({ onUnhandledRequest: "error" });
  onTestFinished(() => server.close());
  const ask = (prompt) => eventsOf(post("http://localhost/agent", runInput(prompt)));
  expect(textOf(await ask("Hi"))).toBe("Hello there");
  await expect(ask("Hi #no-cors")).rejects.toThrow("Failed to fetch");
  await expect(ask("Hi #drop")).rejects.toThrow();
});
