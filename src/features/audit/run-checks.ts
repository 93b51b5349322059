import { show } from "../../core/text/messages.js";
import { type Check, type Outcome, review, skipped, type Trial } from "./checks/check.js";
import { emptyAnswer, type Healthy, healthyAnswer, healthyOf, playEmpty, playHealthy } from "./comparing/healthy.js";
import { AuditError } from "./driver/audit-error.js";
import { PATIENT, type Patience, USUAL } from "./driver/visit.js";
import type { Screenshots } from "./report/html.js";
import { type CaseResult, type CheckResult, resultOf } from "./report/report.js";
import { OpeningError, type Tabs } from "./tabs.js";

export interface Results {
  checks: CheckResult[];
  screenshots: Screenshots;
}

interface Played<Seen> {
  seen: Seen;
  screenshot: Buffer | undefined;
}

/** A page can fail to load once on a busy machine. */
function twice<T>(work: () => Promise<T>): Promise<T> {
  return work().catch((error: unknown) => (error instanceof AuditError ? work() : Promise.reject(error)));
}

/** The first visit goes alone until its answer shows, so that a real backend gets one message at most. */
export async function learnHealthy(tabs: Tabs, probeUrl: string): Promise<Healthy> {
  const { site } = tabs;
  let onReached = (): void => {};
  const reached = new Promise<void>((resolve) => {
    onReached = resolve;
  });
  const start = () => tabs.visit(healthyAnswer, USUAL, (visit) => playHealthy(visit, onReached));
  // A message that the page's own policy stopped has gone nowhere.
  const first = start().catch((error: unknown) => (site.learned.policyBlocksMock ? start() : Promise.reject(error)));
  await Promise.race([reached, first]);
  const [one, other, whenEmpty] = await Promise.all([
    first,
    twice(() => tabs.visit(healthyAnswer, USUAL, playHealthy)),
    twice(() => tabs.visit(emptyAnswer, USUAL, playEmpty)),
  ]);
  return { ...healthyOf(one, other, whenEmpty, site), probeUrl };
}

function afterTwoTries(failed: Outcome, again: Outcome): Outcome {
  if (again.verdict !== "fail") return { ...failed, ...review(`Seen once in two tries: ${failed.message}`) };
  const words = again.passedOver?.find((one) => failed.passedOver?.includes(one));
  if (words === undefined) return again;
  return { ...again, ...review(`The only sign is ${show(words)}, in a place whose words change by themselves.`) };
}

export async function runChecks(
  checks: readonly Check[],
  tabs: Tabs,
  healthy: Healthy,
  onResult: (result: CheckResult) => void,
): Promise<Results> {
  const screenshots: Screenshots = new Map();
  const plays = new Map([USUAL, PATIENT].map((patience) => [patience, new Map<object, Promise<unknown>>()]));
  const shared: Promise<unknown>[] = [];

  function play<Seen>(trial: Trial<Seen>, patience: Patience): Promise<Played<Seen>> {
    const playing =
      plays.get(patience)?.get(trial) ??
      twice(() =>
        tabs.visit(trial.answer, patience, async (visit) => {
          const seen = await trial.play(visit, healthy);
          return { seen, screenshot: visit.keptScreenshot ?? (await visit.screenshot()) };
        }),
      );
    plays.get(patience)?.set(trial, playing);
    // What is kept under a trial came from that trial's own play.
    return playing as Promise<Played<Seen>>;
  }

  async function attempt<Seen>(
    trial: Trial<Seen>,
    judge: (seen: Seen) => Outcome,
    patience: Patience,
  ): Promise<Outcome> {
    try {
      const { seen, screenshot } = await play(trial, patience);
      const outcome = judge(seen);
      return { ...outcome, screenshot: outcome.screenshot ?? screenshot };
    } catch (error) {
      if (!(error instanceof AuditError) || error instanceof OpeningError) throw error;
      return { ...skipped(error.message), screenshot: error.screenshot };
    }
  }

  async function runCase<Seen>(trial: Trial<Seen>, judge: (seen: Seen) => Outcome): Promise<CaseResult> {
    let outcome = await attempt(trial, judge, USUAL);
    // A page that was only slow gets more time, and nothing fails unless it is seen twice.
    if (outcome.verdict === "fail") outcome = afterTwoTries(outcome, await attempt(trial, judge, PATIENT));
    const { verdict, message, before, screenshot } = outcome;
    const result = { name: trial.name, verdict, message, byHand: trial.byHand };
    screenshots.set(result, { good: before ?? healthy.screenshot, isBefore: before !== undefined, bad: screenshot });
    return result;
  }

  function schedule<Seen>(trial: Trial<Seen>, judge: (seen: Seen) => Outcome): Promise<CaseResult> {
    const result = trial.runsAlone ? Promise.all(shared).then(() => runCase(trial, judge)) : runCase(trial, judge);
    shared.push(result);
    return result;
  }

  const results = checks.map(async ({ id, cases }) => {
    const result = resultOf(id, await Promise.all(cases(healthy).map((one) => one(schedule))));
    onResult(result);
    return result;
  });
  return { checks: await Promise.all(results), screenshots };
}
