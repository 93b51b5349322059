import { expect, test } from "vitest";
import { connect } from "../../test/mcp/clients.js";
import { clientFor, converse } from "../../test/support/client.js";
import { folderOf } from "../../test/support/files.js";
import { ANSWER, ask, eventsOf, FOLLOW_UP, parseEvents, post, runInput, textOf } from "../../test/support/mock.js";
import { open, press, region, rows, send, TEAM_HOST, textIn } from "../console/browser.js";
import { startReplicas } from "./nginx.js";

const journalOf = async (url) => (await fetch(`${url}/__mock/runs`)).json();

test("a conversation with a tool and an interrupt alternates between two replicas", async () => {
  const folder = folderOf({
    "refund.yaml": `steps:
      - tool: pick_order
      - interrupt: { reason: confirmation, message: "Refund order {{reply.order}}?" }
      - if: { reply.approved: true }
        then: [{ text: Refunded. }]`,
  });
  const { url, replicas } = await startReplicas(["--responses", folder]);
  const runs = await converse(clientFor(`${url}/agent`, "I want a refund"), { order: 42, approved: true });

  expect(runs.flatMap(({ error, warnings }) => error ?? warnings)).toEqual([]);
  expect(runs[1].events.at(-1).outcome.interrupts[0].message).toBe("Refund order 42?");
  expect(textOf(runs[2].events)).toBe("Refunded.");
  const endings = await Promise.all(replicas.map(async (one) => (await journalOf(one)).map(({ ending }) => ending)));
  expect(endings).toEqual([["waits for a tool", "success"], ["interrupt"]]);
});

test("a conversation on the answer routes stays on one replica", async () => {
  const folder = folderOf({ "again.md": "---\nwhen: { after: default }\n---\nTurn {{request.turn}}" });
  const { url } = await startReplicas(["--responses", folder]);
  const [{ threadId: conversationId }] = await eventsOf(post(url + ANSWER, { q: "Hello" }));
  for (const turn of [2, 3, 4]) {
    expect(textOf(await eventsOf(post(url + FOLLOW_UP, { q: "More", conversationId })))).toBe(`Turn ${turn}`);
  }
});

test("each event passes through nginx before the next is sent, from either replica", async () => {
  const { url, replicas } = await startReplicas();
  for (const replica of replicas) {
    const response = await post(`${url}/agent`, runInput("Hello #pause=1"));
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    const [{ id }] = await journalOf(replica);
    for (const type of ["RUN_STARTED", "TEXT_MESSAGE_START", "TEXT_MESSAGE_CONTENT"]) {
      expect(parseEvents((await reader.read()).value)).toMatchObject([{ type }]);
      await post(`${replica}/__mock/runs/${id}/step`, "");
    }
    await reader.cancel();
    await expect.poll(async () => (await journalOf(replica))[0].status).toBe("aborted");
  }
});

test("a dropped connection reaches the client as one, and both replicas stay in service", async () => {
  const { url, replicas } = await startReplicas();
  await expect(ask({ url }, "Hello #drop")).rejects.toThrow("terminated");
  for (let count = 0; count < 3; count++) await ask({ url }, `Hello ${"x".repeat(2_000_000)}`);
  expect(await Promise.all(replicas.map(async (one) => (await journalOf(one)).length))).toEqual([2, 2]);
});

test("an MCP session survives, since it stays with one replica", async () => {
  const client = await connect((await startReplicas()).url, "legacy");
  for (const name of ["get_status", "parse_spec"]) expect((await client.callTool({ name })).isError).toBeFalsy();
  await client.close();
});

test("the console works over TLS under the team's name", async () => {
  const origin = `https://${TEAM_HOST}:${(await startReplicas()).tlsPort}`;
  const page = await open(`${origin}/#try`, { ignoreHTTPSErrors: true });
  // The page came from the first replica, so the second run is that replica's again.
  await send(page, "Hello");
  await textIn(rows(page, "Events")).toContain("RUN_FINISHED");
  await send(page, "weather", "pause");
  await press(page, "Resume");
  await textIn(region(page, "Conversation")).toContain("humidity.");
  await page.goto(`${origin}/#fixtures?name=generate_tests`);
  await textIn(region(page, "Messages")).toContain("tool-result");
  await page.goto(`${origin}/#fixtures?name=showApiDocs`);
  await textIn(region(page, "Address")).toContain(`${origin}/__mock/ui/showApiDocs`);
});
