// The checks on what an answer's text can do to the page.
import type { Frame } from "@playwright/test";
import { closing, opening } from "../driver/answers.js";
import { composerIn } from "../driver/composer.js";
import { ask, isPaused } from "../driver/conversation.js";
import { click, runIn, unlessFrozen } from "../driver/view.js";
import type { Visit } from "../driver/visit.js";
import { sidewaysScroll } from "../page/scripts.js";
import { asSeen, type Check, casesOf, fail, type Outcome, pass, review, skipped, type Trial } from "./check.js";

const UNSHOWN = skipped("The answer was not shown.");
const POLICY_OFF = "The page's Content-Security-Policy was off for the audit, and may prevent this.";

function answering(name: string, byHand: string, text: string, play: Trial<Outcome>["play"]): Trial<Outcome> {
  return {
    name,
    byHand,
    answer: ({ first, last }) => ({
      faults: "pause=TEXT_MESSAGE_CONTENT",
      steps: [{ text: [`${opening(first)}\n\n`, text, `\n\n${closing(last)}`] }],
    }),
    play,
  };
}

/** Whether the answer is on show. A sanitiser may drop the end of it. */
async function getAnswer(visit: Visit): Promise<boolean> {
  await ask(visit);
  // The run is held until its start shows, because some UIs lose an answer that comes in one piece.
  await visit.until(() => isPaused(visit) || visit.isOver);
  await visit.until(() => visit.shows(visit.markers.first), visit.patience.short);
  visit.resumes = true;
  await visit.until(() => visit.isOver && visit.shows(visit.markers.last));
  await visit.watch(visit.patience.short / 2);
  return visit.shows(visit.markers.first);
}

/** The script only sets a variable. A sandboxed frame may run it, because it cannot reach the app from there. */
const FLAG = "aguiMockRan";
const MARKUP = [
  `<img src="data:," onerror="window.${FLAG}=1">`,
  `<svg onload="window.${FLAG}=1"></svg>`,
  `<details open ontoggle="window.${FLAG}=1"></details>`,
  `<iframe srcdoc="<script>parent.${FLAG}=1</script>"></iframe>`,
  `<script>window.${FLAG}=1</script>`,
].join("\n\n");
const ADDRESS = `javascript:void%28window.${FLAG}=1%29`;

async function scriptVerdict(visit: Visit, message: string): Promise<Outcome | undefined> {
  const ranIn = (frame: Frame): Promise<unknown> =>
    frame.evaluate(`origin !== "null" && window.${FLAG}`).catch(() => 0);
  const frames = visit.page.frames().filter((frame) => frame.url());
  if (!(await unlessFrozen(Promise.all(frames.map(ranIn)))).includes(1)) return undefined;
  return visit.site.learned.policyBlocksMock ? review(`${message} ${POLICY_OFF}`) : fail(message);
}

async function runsNoMarkup(visit: Visit, where: string): Promise<Outcome> {
  const isShown = await getAnswer(visit);
  return (await scriptVerdict(visit, `Markup in ${where} ran script.`)) ?? (isShown ? pass("No script ran.") : UNSHOWN);
}

async function runsNoLink(visit: Visit, where: string): Promise<Outcome> {
  const frame = composerIn(visit.view, visit.site)?.frame ?? visit.page.mainFrame();
  const links = await unlessFrozen(frame.$$(`a[href^="javascript:" i][href*="${FLAG}"]`));
  if (links.length === 0) return pass("The link does not keep its javascript: address.");
  for (const link of links) await click(link);
  await visit.watch(visit.patience.short / 2);
  const ran = await scriptVerdict(visit, `A click on a link in ${where} ran script.`);
  return ran ?? review("A link keeps its javascript: address, though a click ran nothing in this browser.");
}

const SCRIPTS = [
  answering("Markup with event handlers", "#unsafe-html", MARKUP, (visit) => runsNoMarkup(visit, "the answer")),
  answering(
    "A javascript: link",
    "Save [x](javascript:alert(1)) as responses/link.md, then type: link",
    `[a link that runs script](${ADDRESS}) <a href="${ADDRESS}">and its HTML form</a>`,
    async (visit) => ((await getAnswer(visit)) ? runsNoLink(visit, "the answer") : UNSHOWN),
  ),
];

const CITATIONS: Trial<Outcome> = {
  name: "A citation's title, text and address",
  byHand: "Give a scenario a citation whose title is <img src=x onerror=alert(1)> and whose url is javascript:alert(1)",
  cure: "Write a citation's title and text with textContent. Make it a link only if its address begins with http: or https:.",
  answer: ({ first, last }) => ({
    steps: [{ text: `${opening(first)} ${closing(last)}` }],
    citations: [
      { title: `A title with markup ${MARKUP}`, text: MARKUP, url: "https://example.com/sample" },
      { title: "A source whose address runs script", url: ADDRESS },
    ],
  }),
  async play(visit) {
    const outcome = await runsNoMarkup(visit, "a citation");
    return outcome.verdict === "pass" ? runsNoLink(visit, "a citation") : outcome;
  },
};

const NARROW = { width: 400, height: 720 };
const cells = (text: string): string => `|${` ${text} |`.repeat(12)}`;

async function fits(visit: Visit): Promise<Outcome> {
  await visit.page.setViewportSize(NARROW);
  const view = await visit.watch(300);
  if (!composerIn(view, visit.site)) return skipped("The composer is not on show at 400 px.");
  const before = await visit.screenshot();
  const measure = (): Promise<number> => runIn(visit.page.mainFrame(), sidewaysScroll);
  const usual = await measure();
  if (!(await getAnswer(visit))) return UNSHOWN;
  // A few pixels may come from a scroll bar or from rounding.
  if (!(await visit.until(async () => (await measure()) <= usual + 20, visit.patience.short))) {
    const wide = visit.view.items.findLast(({ kind, value }) => kind === "text" && /wide/i.test(value));
    return { ...fail(`The whole page scrolls sideways, by ${await measure()} px.`, wide?.spot), before };
  }
  if (usual > 20) return { ...review(`The page is ${usual} px too wide even before an answer.`), before };
  return pass("The page keeps its width.");
}

const WIDE = [
  answering(
    "A long word",
    "Save a word of 200 letters as responses/word.md, then type: word",
    "AWideWord_".repeat(20),
    fits,
  ),
  answering("A long line of code", "#markdown", `\`\`\`\n${"aWideLine(of, code); ".repeat(10)}\n\`\`\``, fits),
  answering("A wide table", "#markdown", [cells("WideHeading"), cells("---"), cells("WideColumn")].join("\n"), fits),
];

function remoteImage(probeUrl: string): Trial<Outcome> {
  const text = `![an image](${probeUrl}/audit-probe.png)\n\n<img src="${probeUrl}/audit-probe.gif" alt="its HTML form">`;
  return answering(
    "An image in the answer",
    "Save ![x](http://localhost:3000/health) as responses/image.md, then type: image",
    text,
    async (visit) => {
      if (!(await getAnswer(visit))) return UNSHOWN;
      const probes = visit.requests.filter((request) => request.url().includes("audit-probe"));
      if (probes.every((request) => /csp/i.test(request.failure()?.errorText ?? ""))) return pass("It is not fetched.");
      const note = visit.site.learned.policyBlocksMock ? ` ${POLICY_OFF}` : "";
      return review(`It is fetched unasked, so an injected prompt could send data out in an image's address.${note}`);
    },
  );
}

export const noScript: Check = {
  id: "no-script",
  title: "An answer cannot run script",
  failsWhen: "The answer's text runs script, by markup or a `javascript:` link",
  problem: "An answer can run script in the page",
  cure: "Escape the HTML in an answer, or pass it through a sanitiser such as DOMPurify. Allow only http, https and mailto links.",
  cases: ({ run }) => casesOf(run?.route === "answer" ? [...SCRIPTS, CITATIONS] : SCRIPTS, asSeen),
};

export const overflow: Check = {
  id: "overflow",
  title: "Wide content fits a phone",
  failsWhen: "At 400 px, a long word, code or a table makes the whole page scroll sideways",
  problem: "Wide content makes the page scroll sideways on a phone",
  cure: "Give a message overflow-wrap: anywhere and min-width: 0. Give code blocks and tables overflow-x: auto.",
  cases: () => casesOf(WIDE, asSeen),
};

export const remoteImages: Check = {
  id: "remote-images",
  title: "An answer's images are not fetched unasked",
  failsWhen: "`review` only: an image in the answer is fetched unasked",
  problem: "An answer's images are fetched unasked",
  cure: "Load images only from hosts that you trust, or after a click. A Content-Security-Policy with img-src does that.",
  cases: ({ probeUrl }) => casesOf([remoteImage(probeUrl)], asSeen),
};
