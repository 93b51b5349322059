import { expect, test } from "vitest";
import { ANSWER, mockFor, parseEvents, textOf } from "../../test/support/mock.js";
import { sharedChromium } from "../support/page.js";

const openPage = sharedChromium();

/** Runs in the page, as a frontend with credentials would. */
async function askFromPage({ url, q }) {
  const reads = [];
  try {
    const headers = { authorization: "Bearer x", "content-type": "application/json" };
    const response = await fetch(url, { method: "POST", credentials: "include", headers, body: JSON.stringify({ q }) });
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      reads.push(text);
      document.body.textContent += text;
    }
    return { reads, status: response.status, retryAfter: response.headers.get("retry-after") };
  } catch (error) {
    return { reads, error: `${error}` };
  }
}

async function ask(q, options?) {
  const [page, mock] = [await openPage(), await mockFor(options)];
  return { page, mock, reply: page.evaluate(askFromPage, { url: mock.url + ANSWER, q }) };
}

test("a page on another port sees the deltas arrive over time", async () => {
  const { reads } = await (await ask("Hello", { speed: 1 })).reply;
  expect(reads.filter((text) => text.includes("TEXT_MESSAGE_CHUNK")).length).toBeGreaterThan(5);
  expect(parseEvents(reads.join("")).at(-1).type).toBe("RUN_FINISHED");
});

test("#drop shows the earlier deltas, then a network error", async () => {
  const { mock, reply } = await ask("Hello #drop", { speed: 5 });
  const { reads, error } = await reply;
  expect(error).toBe("TypeError: network error");
  expect(textOf(parseEvents(reads.join("")))).toContain("mock answer");
  expect(parseEvents(reads.join(""))).toEqual(mock.runs()[0].events);
});

test("#no-cors fails as CORS does", async () => {
  const { page, reply } = await ask("Hello #no-cors");
  const complaint = page.waitForEvent("console", (message) => message.text().includes("blocked by CORS policy"));
  expect(await reply).toEqual({ reads: [], error: "TypeError: Failed to fetch" });
  await complaint;
});

test("a page can read Retry-After, and a refusal", async () => {
  expect(await (await ask("#http=429")).reply).toMatchObject({ status: 429, retryAfter: "1" });
  expect(await (await ask(5)).reply).toMatchObject({ status: 400, reads: [expect.stringContaining("q must be")] });
});
