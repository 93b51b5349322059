import { hideInText } from "../../core/credentials/hiding.js";
import type { Run } from "../../core/engine/run.js";
import { show } from "../../core/text/messages.js";
import { type Check, fail, type Judge, type Outcome, review, skipped, type Trial } from "./checks/check.js";
import { libraryCures } from "./checks/library-cures.js";
import { emptyAnswer, type Healthy, healthyAnswer, healthyOf, playEmpty, playHealthy } from "./comparing/healthy.js";
import { AuditError, FrozenError } from "./driver/audit-error.js";
import { PATIENT, type Patience, USUAL, type Visit } from "./driver/visit.js";
import { type CaseResult, type CheckResult, type Evidence, resultOf, type Shot } from "./report/report.js";
import { OpeningError, type Tabs } from "./tabs.js";

export interface Results {
  checks: CheckResult[];
  evidence: Map<CaseResult, Evidence>;
}

interface Played<Seen> {
  seen: Seen;
  runs: Run[];
  screenshot: Shot | undefined;
  seconds: number;
}

type Tried = Outcome & Pick<CaseResult, "couldNotRun"> & { seconds?: number };

/** A page can fail to load once on a busy machine. One that froze gets its second try as any failure does. */
function twice<T>(work: () => Promise<T>): Promise<T> {
  const mayPass = (error: unknown): boolean => error instanceof AuditError && !(error instanceof FrozenError);
  return work().catch((error: unknown) => (mayPass(error) ? work() : Promise.reject(error)));
}

/** The first visit goes alone until its answer shows, so that a real backend gets one message at most. */
export async function learnHealthy(tabs: Tabs, probeUrl: string): Promise<Healthy> {
  const { site } = tabs;
  const task = { answer: healthyAnswer, patience: USUAL, holding: "nothing" } as const;
  let onReached = (): void => {};
  const reached = new Promise<void>((resolve) => {
    onReached = resolve;
  });
  const start = () => tabs.visit({ ...task, play: (visit) => playHealthy(visit, onReached) });
  // A message that the page's own policy stopped has gone nowhere.
  const first = start().catch((error: unknown) => (site.learned.policyBlocksMock ? start() : Promise.reject(error)));
  await Promise.race([reached, first]);
  const [one, other, whenEmpty] = await Promise.all([
    first,
    twice(() => tabs.visit({ ...task, play: (visit) => playHealthy(visit) })),
    twice(() => tabs.visit({ ...task, answer: emptyAnswer, play: playEmpty })),
  ]);
  return { ...healthyOf(one, other, whenEmpty, site), probeUrl };
}

function afterTwoTries(failed: Tried, again: Tried): Tried {
  if (again.verdict !== "fail")
    return { ...failed, verdict: "review", message: `Seen once in two tries: ${failed.message}` };
  const words = again.passedOver?.find((one) => failed.passedOver?.includes(one));
  if (words === undefined) return again;
  return { ...again, ...review(`The only sign is ${show(words)}, in a place whose words change by themselves.`) };
}

function outcomeOf(error: unknown, check: Check): Tried {
  if (!(error instanceof AuditError) || error instanceof OpeningError) throw error;
  if (!(error instanceof FrozenError)) return { ...skipped(error.message), couldNotRun: true };
  const cure = "Look for a loop that never ends, in the code that handles this case.";
  return {
    ...(check.failsOnFreeze ? fail("The page froze.") : review("The page froze, so this could not be judged.")),
    cure,
  };
}

export async function runChecks(
  checks: readonly Check[],
  tabs: Tabs,
  healthy: Healthy,
  onResult: (result: CheckResult) => void,
): Promise<Results> {
  const evidence: Results["evidence"] = new Map();
  const plays = new Map([USUAL, PATIENT].map((patience) => [patience, new Map<string, Promise<unknown>>()]));
  const shared: Promise<unknown>[] = [];
  const cures = libraryCures(healthy);

  function play<Seen>(trial: Trial<Seen>, patience: Patience): Promise<Played<Seen>> {
    const playOnce = async (visit: Visit): Promise<Played<Seen>> => {
      const began = performance.now();
      const seen = await trial.play(visit, healthy);
      const screenshot = visit.keptScreenshot ?? (await visit.screenshot());
      return { seen, runs: visit.runs(""), screenshot, seconds: (performance.now() - began) / 1000 };
    };
    const playing =
      plays.get(patience)?.get(trial.name) ??
      twice(() => tabs.visit({ answer: trial.answer, patience, holding: "writes", play: playOnce }));
    plays.get(patience)?.set(trial.name, playing);
    // What is kept under a trial's name came from that trial's own play.
    return playing as Promise<Played<Seen>>;
  }

  async function runCase<Seen>(
    check: Check,
    trial: Trial<Seen>,
    judge: Judge<Seen>,
  ): Promise<CaseResult & Pick<Tried, "isMoot">> {
    const attempt = (patience: Patience): Promise<Tried> =>
      play(trial, patience).then(
        ({ seen, runs, screenshot, seconds }) => {
          const outcome = judge(seen, runs);
          return { ...outcome, seconds, screenshot: outcome.screenshot ?? screenshot };
        },
        (error: unknown) => outcomeOf(error, check),
      );
    let outcome = await attempt(USUAL);
    // A page that was only slow gets more time, and nothing fails unless it is seen twice.
    if (outcome.verdict === "fail") outcome = afterTwoTries(outcome, await attempt(PATIENT));
    const { verdict, message, before, screenshot, spot = screenshot?.outline, couldNotRun, isMoot } = outcome;
    const result = {
      ...{ name: trial.name, verdict, message: hideInText(message), byHand: trial.byHand },
      ...(couldNotRun && { couldNotRun }),
      ...(isMoot && { isMoot }),
    };
    const ownCure = outcome.cure ?? trial.cure;
    evidence.set(result, {
      good: before ?? healthy.screenshot,
      isBefore: before !== undefined,
      bad: screenshot && { ...screenshot, outline: spot },
      selector: spot?.selector,
      isAtFault: outcome.spot !== undefined,
      andThen: trial.andThen,
      details: outcome.details,
      cure: ownCure ? { text: ownCure } : cures[check.id],
      seconds: outcome.seconds ?? 0,
    });
    return result;
  }

  const results = checks.map(async (check) => {
    const schedule = <Seen>(trial: Trial<Seen>, judge: Judge<Seen>): ReturnType<typeof runCase> => {
      const run = (): ReturnType<typeof runCase> => runCase(check, trial, judge);
      const result = trial.runsAlone ? Promise.all(shared).then(run) : run();
      shared.push(result);
      return result;
    };
    const cases = await Promise.all(check.cases(healthy).map((one) => one(schedule)));
    const telling = cases.filter(({ isMoot }) => !isMoot);
    for (const one of cases) delete one.isMoot;
    const result = resultOf(check.id, telling.length > 0 ? telling : cases);
    onResult(result);
    return result;
  });
  return { checks: await Promise.all(results), evidence };
}
