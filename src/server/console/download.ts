import type { Response } from "express";
import { HIDDEN } from "../../core/credentials/hidden.js";
import { MAX_BYTES } from "../../core/data/json.js";
import { isBackground } from "../../core/engine/choose.js";
import type { Engine } from "../../core/engine/engine.js";
import type { Run } from "../../core/engine/run.js";
import { appRequestOf } from "../../core/fixtures/app-requests.js";
import { formatRecording, type RecordedTurn, slugOf } from "../../core/recordings/format.js";
import { awaitedIds } from "../../core/recordings/parts.js";
import { answersAny, isQuestion, repliesTo } from "../../core/recordings/replies.js";
import { HttpError } from "../../core/routes/http.js";
import { matchRoute, routeNamed } from "../../core/routes/index.js";
import type { Turn } from "../../core/routes/turn.js";
import { placeOf } from "../../core/scenarios/recorded-place.js";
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
  const read = run.request && routeNamed(run.route).read(run.request, matchRoute(run.path)?.params ?? {}, freshIds);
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

const isQuestionOfUser = (turn: Turn): boolean => isQuestion(turn) && !isBackground(turn);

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
      "The answers to this run's question are left out. Download the thread to have them.",
    hasOtherReplies &&
      "Other replies in this turn are left out. Download their runs too, and each reply plays its own.",
    last?.run.status === "finished" &&
      last.awaits.length > 0 &&
      "The last run waits for a reply, and what follows that reply is left out.",
  ].filter((note) => note !== false);
}

interface Download {
  turn: RecordedTurn;
  chain: Linked[];
}

function downloadOf({ parts: { journal }, settings }: Engine, thread: Linked[], chain: Linked[]): Download {
  const [first] = chain;
  if (!first || chain.some(({ run }) => journal.find(run.id)?.truncated)) {
    const message = "The journal does not hold the whole of this turn, so it cannot be saved. Use agui-mock record.";
    throw new HttpError(409, "turn_not_whole", message);
  }
  const scenarios = settings.scenarios();
  // A follow-up's request has no history, so its place comes from the runs before it.
  const before = thread.slice(0, thread.indexOf(first)).filter(({ run }) => run.status !== "failed");
  const messages = [...(first.turn.route.history === "thread" ? before : []), first].flatMap(
    ({ turn }) => turn.messages,
  );
  const number = first.turn.route.history === "thread" ? Math.max(2, messages.length) : first.turn.number;
  const turn: RecordedTurn = {
    route: first.run.route,
    prompt: isQuestionOfUser(first.turn) ? readTriggers(first.turn.prompt, scenarios).prompt : "",
    ...placeOf({ ...first.turn, messages, number }, scenarios),
    hasFaults: first.run.faults.length > 0 || undefined,
    requests: chain.map(({ run, turn: asked, answers }) => ({
      replies: answers && repliesTo(asked, answers.awaits),
      faults: faultsToReplay(run),
      events: run.events.length,
    })),
    events: chain.flatMap(({ run }) => journal.exactEvents(run.id)),
  };
  return { turn, chain };
}

/** Sends recordings as one file. A header says how to play it and what it leaves out. */
function send(
  { parts: { journal } }: Engine,
  name: string,
  downloads: Download[],
  notes: string[],
  response: Response,
): void {
  const text = downloads
    .map(({ turn }, index) => formatRecording({ ...turn, isLaterTurn: index > 0 || undefined }))
    .join("");
  const runs = downloads.flatMap(({ chain }) => chain.map(({ run }) => run));
  const hasHidden =
    runs.some(({ id }) => journal.hidesInEvents(id)) ||
    downloads.some(({ turn: { prompt, requests } }) => JSON.stringify([prompt, requests]).includes(HIDDEN));
  const [howTo, ...context] = notes;
  const all = [
    howTo,
    ...new Set(runs.flatMap(leftOutOf)),
    ...context,
    ...(hasHidden ? [`Credentials are left out: each is ${HIDDEN}.`] : []),
    ...(Buffer.byteLength(text) > MAX_BYTES ? ["The file is over 25 MB, so it can be checked but not played."] : []),
  ];
  response
    .attachment(`${name}.jsonl`)
    .type("application/jsonl")
    .set("X-Mock-Notes", encodeURIComponent(JSON.stringify(all)))
    .send(text);
}

/** Sends the turn that a run is a part of. */
export function sendTurn(engine: Engine, chosen: Run, response: Response): void {
  const thread = linkedThread(engine, chosen);
  const download = downloadOf(
    engine,
    thread,
    turnAround(
      thread,
      thread.find(({ run }) => run.id === chosen.id),
    ),
  );
  const { turn, chain } = download;
  // The suffix keeps the file from replacing a scenario that has the prompt's name.
  const name = `${[turn.prompt || chosen.scenario, ...(chain[0]?.run.faults ?? [])].map(slugOf).join("-")}-run`;
  const byPrompt =
    turn.prompt && !turn.hasFaults ? `, or ${show(turn.prompt)} with no triggers on the ${turn.route} route` : "";
  const howTo = `To play it, save ${name}.jsonl in a responses folder, and send #${name}${byPrompt}.`;
  const isAsked = chain[0] !== undefined && isQuestionOfUser(chain[0].turn);
  send(engine, name, [download], [howTo, ...contextNotes(thread, chain, isAsked)], response);
}

/** Sends every turn of a run's thread that the journal has. */
export function sendThread(engine: Engine, chosen: Run, response: Response): void {
  const thread = linkedThread(engine, chosen);
  const starts = thread.filter(({ turn }) => isQuestionOfUser(turn));
  const downloads = (starts.length > 0 ? starts : [undefined]).map((start) =>
    downloadOf(engine, thread, turnAround(thread, start)),
  );
  const [first] = downloads;
  const name = `${slugOf(first?.turn.prompt || first?.chain[0]?.run.scenario || "")}-thread`;
  const isWhole = downloads.flatMap(({ chain }) => chain).length === thread.length;
  const notes = [
    `To play it, save ${name}.jsonl in a responses folder. Send #${name}, and then the other prompts with no triggers. #${name}-2 plays the second turn by name, and so on.`,
    ...(Number(first?.turn.turn) > 1 ? ["The thread's first turns are not in the journal, and are left out."] : []),
    ...(isWhole ? [] : ["Clicks, apps' requests and replies that were taken back are left out."]),
  ];
  send(engine, name, downloads, notes, response);
}
