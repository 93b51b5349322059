import { expect, test } from "agui-mock/playwright";

test.use({ mockOptions: { speed: "instant" } });

test("no scenario, fault or Stop makes the stock client send a request with an error", async ({ page, mock }) => {
  test.setTimeout(600_000);
  const list = async (name: string) => (await fetch(`${mock.url}/__mock/${name}`)).json();
  const prompts: string[] = [
    ...(await list("scenarios")).map(({ name }: { name: string }) => `#${name}`),
    ...(await list("triggers")).map(({ example }: { example: string }) => `weather ${example.replace("5s", "1ms")}`),
    ...["pause", "drop", "fail", "cut"].flatMap((fault) => [
      `#confirm #${fault}=TOOL_CALL_ARGS`,
      `#confirm #${fault}=TOOL_CALL_END`,
    ]),
  ];
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  async function say(prompt: string) {
    const earlier = mock.runs().length;
    await page.getByLabel("Message").fill(prompt);
    await page.getByLabel("Message").press("Enter");
    await expect.poll(() => mock.runs()[earlier]?.status).toMatch(/paused|finished|failed|aborted/);
    if (mock.runs()[earlier]?.status === "paused") await button("Stop").click();
    await expect(button("Stop")).toBeHidden();
  }
  for (const prompt of prompts) {
    await page.goto("/");
    await say(prompt);
    if (await button("Approve").isVisible()) await button("Approve").click();
    await expect(button("Stop")).toBeHidden();
    await say("Thanks");
    expect(mock.problems(), prompt).toEqual([]);
    mock.reset();
  }
});
