// One screenshot for each state that the UI can be in, with the mock's own answers.
import * as z from "zod";
import type { Healthy } from "./comparing/healthy.js";
import { isAtRest } from "./comparing/signs.js";
import { paragraphs } from "./driver/answers.js";
import { AuditError } from "./driver/audit-error.js";
import { send } from "./driver/composer.js";
import { USUAL, type Visit } from "./driver/visit.js";
import type { State } from "./report/report.js";
import { OpeningError, type Tabs } from "./tabs.js";

interface Wanted {
  name: string;
  question?: string;
  scenario?: string;
  fault?: string;
}

const QUESTION = "How does this work?";

const FAILURES: Wanted[] = [
  { name: "An error at once", scenario: "error" },
  { name: "An error in mid-answer", fault: "fail" },
  ...[401, 429, 500].map((status) => ({ name: `HTTP ${status}`, fault: `http=${status}` })),
  { name: "A proxy's error page", fault: "gateway" },
  { name: "A broken connection", fault: "drop" },
  { name: "An answer that is cut short", fault: "cut" },
];

const Scenarios = z.array(
  z.object({ name: z.string(), example: z.string().optional(), routes: z.array(z.string()), bundled: z.boolean() }),
);

async function ownScenarios({ probeUrl, run }: Healthy): Promise<Wanted[]> {
  const all = Scenarios.parse(await (await fetch(`${probeUrl}/__mock/scenarios`)).json());
  return all
    .filter(
      ({ name, routes, bundled }) => !bundled && name !== "copilotkitSuggest" && routes.includes(run?.route ?? ""),
    )
    .map(({ name, example = "" }) => ({
      name,
      scenario: name,
      question: example.replace(/(^|\s)#\S+/g, "").trim() || QUESTION,
    }));
}

async function wantedOf(healthy: Healthy): Promise<Wanted[]> {
  const isWidget = healthy.run?.route === "answer";
  const steps = isWidget ? ["searching", "thinking", "answering"] : ["planning", "working"];
  const forWidgets = [
    { name: "No answer", scenario: "no-answer" },
    { name: "Follow-ups off", fault: "disabled" },
  ];
  return [
    { name: "Waiting", fault: "pause=RUN_STARTED" },
    ...steps.map((step) => ({
      name: `The step “${step}”`,
      fault: `pause=${step}`,
      ...(!isWidget && { scenario: "plan" }),
    })),
    { name: "Half an answer", fault: "pause" },
    { name: "Done" },
    { name: "A long answer", scenario: "long" },
    ...(isWidget ? forWidgets : []),
    ...FAILURES,
    ...(await ownScenarios(healthy)),
  ];
}

async function reach(
  visit: Visit,
  healthy: Healthy,
  { question = QUESTION, scenario, fault }: Wanted,
): Promise<State["shot"]> {
  // The bundled one has thousands of deltas, which a slow page takes many seconds to draw.
  if (scenario === "long") visit.mock.use({ scenarios: { long: { steps: [{ text: [paragraphs(20)] }] } } });
  visit.mock.next({ scenario, faults: fault });
  const { arrived, empty } = await send(visit, { marker: question, text: question });
  if (!arrived) return undefined;
  const statuses = (): string[] => visit.runs("").map(({ status }) => status);
  await visit.until(() => !statuses().includes("streaming"));
  if (!statuses().includes("paused")) await visit.until((view) => isAtRest(true, view, empty, healthy), USUAL.short);
  await visit.watch(400);
  const shot = await visit.screenshot();
  return shot && { ...shot, outline: undefined };
}

export async function takeStates(tabs: Tabs, healthy: Healthy): Promise<State[]> {
  const states = (await wantedOf(healthy)).map(async (wanted) => {
    const { name, question = QUESTION, scenario, fault } = wanted;
    const shot = await tabs
      // A user's scenario may call the UI's tools.
      .visit({
        answer: () => ({ steps: [] }),
        patience: USUAL,
        holding: "all",
        play: (visit) => reach(visit, healthy, wanted),
      })
      .catch((error: unknown) =>
        error instanceof AuditError && !(error instanceof OpeningError) ? undefined : Promise.reject(error),
      );
    return {
      name,
      byHand: [question, scenario && `#${scenario}`, fault && `#${fault}`].filter(Boolean).join(" "),
      shot,
    };
  });
  return Promise.all(states);
}
