import assert from "node:assert/strict";
import { after, test } from "node:test";
import { buildGeneratedAnswer, buildSearchBox, buildSearchEngine } from "@coveo/headless";
import { startMock } from "agui-mock";
import { redirectTo } from "./redirect.js";

const mock = await startMock({ speed: 10 });
globalThis.fetch = redirectTo(mock.url);
after(() => mock.close());

/** Submits a question as a search page does. Gives the controller, and each text it showed, once the answer is over. */
async function ask(question) {
  const engine = buildSearchEngine({
    configuration: {
      organizationId: "demo",
      accessToken: "not-a-token",
      analytics: { enabled: false, analyticsMode: "legacy" },
    },
    loggerOptions: { level: "silent" },
  });
  const answer = buildGeneratedAnswer(engine, { agentId: "support" });
  const searchBox = buildSearchBox(engine, { options: { numberOfSuggestions: 0 } });
  const texts = new Set();
  await new Promise((resolve) => {
    answer.subscribe(() => {
      const { answer: text, isAnswerGenerated, cannotAnswer, error, isStreaming } = answer.state;
      if (text) texts.add(text);
      if (!isStreaming && (isAnswerGenerated || cannotAnswer || error?.message)) resolve();
    });
    searchBox.updateText(question);
    searchBox.submit();
  });
  return { answer, texts };
}

test("a question gets an answer that grows word by word", async () => {
  const { answer, texts } = await ask("How do I reset my password?");
  const { state } = answer;
  assert.match(state.answer, /^Hello .*mock answer.*trigger\.$/s);
  assert.ok(texts.size > 20, `the text changed only ${texts.size} times`);
  assert.equal(state.isAnswerGenerated, true);
  assert.equal(state.cannotAnswer, false);
  assert.equal(state.answerContentFormat, "text/markdown");
  assert.equal(state.followUpAnswers.isEnabled, true);
  assert.deepEqual(
    state.generationSteps.map(({ name, status }) => `${name} ${status}`),
    ["searching completed", "thinking completed"],
  );
});

test("a follow-up is answered in the same conversation", async () => {
  const { answer } = await ask("How do I reset my password?");
  await answer.askFollowUp("And on a phone?");
  const [followUp] = answer.state.followUpAnswers.followUpAnswers;
  assert.match(followUp.answer, /mock follow-up/);
  assert.equal(followUp.isStreaming, false);
  assert.equal(followUp.cannotAnswer, false);
  const [first, second] = mock.runs().slice(-2);
  assert.equal(second.route, "follow-up");
  assert.equal(second.threadId, first.threadId);
});

test("three turns are answered from the files in responses/, with their sources", async () => {
  const { answer } = await ask("How do I set up SSO?");
  await answer.askFollowUp("How long does that take?");
  await answer.askFollowUp("Who can do it?");
  const turns = [answer.state, ...answer.state.followUpAnswers.followUpAnswers];
  assert.deepEqual(
    turns.map(({ answer, citations }) => [answer, ...citations.map(({ clickUri }) => clickUri)]),
    [
      ["Open **Settings**, then **Security**.", "https://example.com/sso"],
      ["About twenty minutes.", "https://example.com/rollout"],
      ['An owner can. That was question 3 about "How do I set up SSO?".'],
    ],
  );
  assert.deepEqual(mock.problems(), []);
});

test("#citations gives three sources, in an answer and in a follow-up", async () => {
  const { answer } = await ask("#citations How do I return an item?");
  await answer.askFollowUp("#citations And a gift?");
  for (const { citations } of [answer.state, answer.state.followUpAnswers.followUpAnswers[0]]) {
    assert.deepEqual(
      citations.map(({ permanentid }) => permanentid),
      ["returns-policy", "return-labels", "refund-times"],
    );
  }
});

test('the word "error" fails an answer', async () => {
  const { answer, texts } = await ask("Show me an error");
  assert.match(answer.state.error.message, /mock error/);
  assert.equal(texts.size, 0);
});

test('the word "error" fails a follow-up, and the answer stays', async () => {
  const { answer } = await ask("How do I reset my password?");
  await answer.askFollowUp("Now an error");
  assert.match(answer.state.followUpAnswers.followUpAnswers[0].error.message, /mock error/);
  assert.match(answer.state.answer, /mock answer/);
});

test('the word "disabled" switches follow-ups off', async () => {
  const { answer } = await ask("Answer with follow-ups disabled");
  assert.equal(answer.state.isAnswerGenerated, true);
  assert.equal(answer.state.followUpAnswers.isEnabled, false);
});

test('#no-answer gives the "cannot answer" state', async () => {
  const { answer, texts } = await ask("#no-answer What will I have for lunch next year?");
  assert.equal(answer.state.cannotAnswer, true);
  assert.equal(texts.size, 0);
});

for (const [trigger, predicate] of Object.entries({
  "#error-max-duration": "isMaxDurationExceededError",
  "#error-follow-up-not-supported": "isFollowupNotSupportedError",
  "#error-not-found": "isConversationNotFoundError",
  "#error-models-not-available": "isSseModelNotAvailableError",
  "#error-internal": "isSseInternalError",
  "#error-turn-limit": "isSseTurnLimitReachedError",
})) {
  test(`${trigger} makes ${predicate} true`, async () => {
    const { answer } = await ask(trigger);
    assert.equal(answer.state.error[predicate](), true);
  });
}
