import type { Response } from "express";
import { HIDDEN } from "../../core/credentials/hidden.js";
import { MAX_BYTES } from "../../core/data/json.js";
import type { Engine } from "../../core/engine/engine.js";
import type { Run } from "../../core/engine/run.js";
import { appRequestOf } from "../../core/fixtures/app-requests.js";
import { formatRecording, slugOf } from "../../core/recordings/format.js";
import { awaitedIds } from "../../core/recordings/parts.js";
import { answersAny, isQuestion, repliesTo } from "../../core/recordings/replies.js";
import { HttpError } from "../../core/routes/http.js";
import { ROUTES } from "../../core/routes/index.js";
import type { Turn } from "../../core/routes/turn.js";
import { readTriggers } from "../../core/scenarios/triggers.js";
import { freshIds } from "../../core/text/ids.js";
import { show } from "../../core/text/messages.js";
import { faultsToReplay, leftOutOf } from "./download-faults.js";

/** A run of the journal, with its place in its turn. */
interface Linked {
  run: Run;
  turn: Turn;
  awaits: string[];
  /** The run whose tool call or interrupt it answers. */
  answers?: Linked;
}

function turnOf(run: Run): Turn | undefined {
  const read = run.request && ROUTES.find(({ name }) => name === run.route)?.read(run.request, {}, freshIds);
  const request = { method: "POST", path: run.path, query: new URLSearchParams(), headers: {}, body: "" };
  return read ? { ...read, request } : undefined;
}

const threadOf = ({ request }: Run): unknown => request?.threadId ?? request?.thread_id;

/** The runs of a thread, each joined to the latest run that waited for an id which it answers. */
function linkedThread({ parts: { journal } }: Engine, chosen: Run): Linked[] {
  // A body without a thread id gets a new one in every request.
  const runs = threadOf(chosen) || chosen.route !== "agent" ? journal.list(chosen.threadId) : journal.list();
  const thread: Linked[] = [];
  for (const run of runs.filter((one) => threadOf(one) === threadOf(chosen))) {
    const turn = turnOf(run);
    if (!turn) continue;
    const answers =
      appRequestOf(turn) === undefined ? thread.findLast(({ awaits }) => answersAny(turn, awaits)) : undefined;
    thread.push({ run, turn, awaits: awaitedIds(run.events), answers });
  }
  return thread;
}

/** The runs that led to the chosen one, then those that followed from it. Of several replies, the latest is followed. */
function turnAround(thread: Linked[], chosen: Linked | undefined): Linked[] {
  const chain: Linked[] = [];
  for (let link = chosen; link; link = link.answers) chain.unshift(link);
  for (;;) {
    const replies = thread.filter(({ answers }) => answers && answers === chain.at(-1));
    const next = replies.findLast(({ run }) => run.status === "finished") ?? replies.at(-1);
    if (!next) return chain;
    chain.push(next);
  }
}

/** What the turn had around it that the file does not hold. */
function contextNotes(thread: Linked[], chain: Linked[], isAsked: boolean): string[] {
  const hasOtherReplies = thread.some((link) => link.answers && chain.includes(link.answers) && !chain.includes(link));
  const [first, last] = [chain[0], chain.at(-1)];
  const next = last && thread[thread.indexOf(last) + 1];
  return [
    !isAsked &&
      "The file's first run answered a click, an app or a run that the journal lacks. What came before it is left out.",
    isAsked && Number(first?.turn.number) > 1 && "The earlier questions of this conversation are left out.",
    next?.run.why === "continues" &&
      isQuestion(next.turn) &&
      "The answers to this run's question are left out. Download their runs too.",
    hasOtherReplies &&
      "Other replies in this turn are left out. Download their runs too, and each reply plays its own.",
    last?.run.status === "finished" &&
      last.awaits.length > 0 &&
      "The last run waits for a reply, and what follows that reply is left out.",
  ].filter((note) => note !== false);
}

/** Sends the turn that a run is a part of, as a recording. A header says how to play it and what it leaves out. */
export function sendRecording(engine: Engine, chosen: Run, response: Response): void {
  const { journal } = engine.parts;
  const thread = linkedThread(engine, chosen);
  const chain = turnAround(
    thread,
    thread.find(({ run }) => run.id === chosen.id),
  );
  const first = chain[0]?.turn;
  if (!first || chain.some(({ run }) => journal.find(run.id)?.truncated)) {
    const message = "The journal does not hold the whole of this turn, so it cannot be saved. Use agui-mock record.";
    throw new HttpError(409, "turn_not_whole", message);
  }
  const isAsked = isQuestion(first) && appRequestOf(first) === undefined;
  const prompt = isAsked ? readTriggers(first.prompt, engine.settings.scenarios()).prompt : "";
  const text = formatRecording({
    route: chosen.route,
    prompt,
    turn: first.number,
    requests: chain.map(({ run, turn, answers }) => ({
      replies: answers && repliesTo(turn, answers.awaits),
      faults: faultsToReplay(run),
      events: run.events.length,
    })),
    events: chain.flatMap(({ run }) => journal.exactEvents(run.id)),
  });
  // The suffix keeps the file from replacing a scenario that has the prompt's name.
  const name = `${slugOf(prompt || chosen.scenario)}-run`;
  const byPrompt = prompt && `, or ${show(prompt)} with no triggers on the ${chosen.route} route`;
  const hasHiddenReply = chain.some(({ turn }) => JSON.stringify(turn.continuation ?? "").includes(HIDDEN));
  const notes = [
    `To play it, save ${name}.jsonl in a responses folder, and send #${name}${byPrompt}.`,
    ...new Set(chain.flatMap(({ run }) => leftOutOf(run))),
    ...contextNotes(thread, chain, isAsked),
    ...(chain.some(({ run }) => journal.hidesInEvents(run.id)) || prompt.includes(HIDDEN) || hasHiddenReply
      ? [`Credentials are left out: each is ${HIDDEN}.`]
      : []),
    ...(Buffer.byteLength(text) > MAX_BYTES ? ["The file is over 25 MB, so it can be checked but not played."] : []),
  ];
  response
    .attachment(`${name}.jsonl`)
    .type("application/jsonl")
    .set("X-Mock-Notes", encodeURIComponent(JSON.stringify(notes)))
    .send(text);
}
