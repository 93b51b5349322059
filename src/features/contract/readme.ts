import { isRecord } from "../../core/data/json.js";
import type { ExampleRun, ExampleTurn } from "../../core/engine/play-example.js";
import { isText } from "../../core/faults/places.js";
import type { RunEvent } from "../../core/protocol/events.js";
import type { Route } from "../../core/routes/turn.js";
import type { Entry } from "../../core/scenarios/scenario-index.js";
import type { Stub } from "../../core/stubs/stub.js";
import { bullets, code, fenced, label, plain, table } from "../../core/text/markdown.js";
import { allRunsOf, type Covered, type Example, runsOf } from "./examples.js";
import { GENERATOR, repliesOf } from "./openapi.js";
import { argumentsIn, payloadsOf, typeTextOf } from "./payloads.js";
import { REQUEST_FIELDS, RULES, SUMMARIES, TRANSPORT } from "./route-texts.js";

export const MARK = `<!-- Written by ${GENERATOR}. Change the scenarios and run it again. -->`;

/** Parallel calls' arguments come interleaved, so the first piece of each stands for all of it. */
function withWholeArguments(events: RunEvent[]): RunEvent[] {
  const calls = argumentsIn(events);
  return events.flatMap((event): RunEvent[] => {
    if (event.type !== "TOOL_CALL_ARGS") return [event];
    const delta = calls.get(event.toolCallId);
    calls.delete(event.toolCallId);
    return delta === undefined ? [] : [{ ...event, delta }];
  });
}

function replyBlock({ events, reply }: ExampleRun): string {
  if (!reply)
    return fenced(
      "jsonl",
      withWholeArguments(events)
        .map((event) => JSON.stringify(event))
        .join("\n"),
    );
  const headers = Object.entries(reply.headers).filter(([name]) => name !== "x-content-type-options");
  return fenced(
    "http",
    [`HTTP/1.1 ${reply.status}`, ...headers.map(([name, value]) => `${name}: ${value}`), "", reply.body].join("\n"),
  );
}

function routeSection(route: Route, { usual }: Covered): string[] {
  const [run] = allRunsOf(usual.filter((example) => example.route === route.name));
  const shortened = run?.events.map((event) => (isText(event) ? { ...event, delta: "The text." } : event));
  return [
    `### ${code(`POST ${route.paths[0]}`)}`,
    SUMMARIES[route.name],
    table(
      ["Field", "Meaning"],
      REQUEST_FIELDS[route.name].map(([field, meaning]) => [code(field), meaning]),
    ),
    run ? fenced("json", JSON.stringify(run.question.body)) : "",
    "Its events, in order:",
    run && shortened ? replyBlock({ ...run, events: shortened }) : "",
    bullets(RULES[route.name]),
  ];
}

/** What the UI sends for a run that is not the first of its turn. */
function replyIn({ question: { body } }: ExampleRun): string {
  if (Array.isArray(body.resume)) return `resume with ${JSON.stringify(body.resume[0]?.payload)}`;
  const last: unknown = Array.isArray(body.messages) && body.messages.at(-1);
  return `the tool result ${isRecord(last) ? last.content : ""}`;
}

function gistOf({ events, ending }: ExampleRun): string[] {
  const parts = events.flatMap((event) => {
    if ("toolCallName" in event && event.toolCallName) return `calls ${event.toolCallName}`;
    return isText(event) ? (event.delta ?? []) : [];
  });
  return ending === "success" && parts.length > 0 ? parts : [...parts, String(ending)];
}

function diagram(turns: ExampleTurn[]): string {
  const lines = turns.flatMap(({ prompt, runs }) =>
    runs.flatMap((run, index) => [
      `UI->>Backend: ${run.route} route, ${label(index === 0 ? prompt : replyIn(run))}`,
      ...gistOf(run).map((part) => `Backend-->>UI: ${label(part) || "..."}`),
    ]),
  );
  return fenced("mermaid", ["sequenceDiagram", ...lines].join("\n  "));
}

function conversationParts(turns: ExampleTurn[], needsLeadIn: boolean): string[] {
  const shown = turns.filter(({ isLeadIn }) => !isLeadIn || needsLeadIn);
  const steps = turns.flatMap(({ prompt, isLeadIn, runs }) =>
    (isLeadIn ? [] : runs).flatMap((run, index) => [
      index === 0
        ? `The user says "${plain(prompt)}". On the ${run.route} route, the UI gets:`
        : `The UI sends ${plain(replyIn(run))}, and gets:`,
      replyBlock(run),
    ]),
  );
  return [shown.flatMap(({ runs }) => runs).length > 1 ? diagram(shown) : "", ...steps];
}

function whenOf({ when, keywords }: Entry, examples: Example[]): string {
  return bullets(
    [
      `Routes: ${examples.map(({ route }) => route).join(", ")}.`,
      keywords.length > 0 && `The question is about: ${keywords.map(plain).join(", ")}.`,
      when?.pattern && `The question matches ${code(when.pattern)}.`,
      when?.after &&
        `Only in a conversation in which this has answered: ${[when.after].flat().map(plain).join(" or ")}.`,
      !!when?.priority && when.priority > 0 && "It comes before the scenarios that do not say so.",
      when?.turn && `Only as question ${when.turn} of a conversation.`,
      typeof when?.if === "object" &&
        `Only if ${code(JSON.stringify(when.if))}, where \`turn\` counts the conversation's questions from 1.`,
    ].filter((line) => typeof line === "string"),
  );
}

function scenarioSection(examples: Example[]): string[] {
  const [first] = examples;
  if (!first) return [];
  const { entry, conversations } = first;
  const { customs, tools, state, errors } = payloadsOf(conversations.flatMap(runsOf));
  const shape = (one: Parameters<typeof typeTextOf>[0]): string =>
    one.kinds.size > 0 ? code(typeTextOf(one)) : "From the UI";
  return [
    `### ${plain(entry.scenario.name)}`,
    plain(entry.scenario.description ?? ""),
    whenOf(entry, examples),
    ...conversations.flatMap((turns, index) => [
      index > 0 ? "**If the user declines**" : "",
      ...conversationParts(turns, !!entry.when?.after || turns.filter(({ isLeadIn }) => isLeadIn).length > 1),
    ]),
    table(
      ["Custom event", "Value"],
      [...customs].map(([name, value]) => [code(name), shape(value)]),
    ),
    table(
      ["Tool", "Arguments", "Result"],
      [...tools].map(([name, { args, result }]) => [code(name), code(typeTextOf(args)), shape(result)]),
    ),
    table(
      ["State", "Type"],
      [...state.fields].map(([name, field]) => [code(name), shape(field)]),
    ),
    table(
      ["Error code", "Message"],
      [...errors].map(([name, message]) => [name ? code(name) : "None", plain(message)]),
    ),
  ];
}

function stubSection(stub: Stub): string[] {
  const replies = repliesOf(stub).flatMap(({ status, body, description }) => [
    `${plain(description)} Status ${status}.`,
    body === undefined
      ? ""
      : typeof body === "string"
        ? fenced("text", body)
        : fenced("json", JSON.stringify(body, null, 2)),
  ]);
  return [`### ${code(stub.name)}`, ...replies];
}

function commands({ routes }: Covered): string[] {
  const urlOf = ({ paths }: Route): string => `http://localhost:8000${paths[0].replace(/:\w+/g, "demo")}`;
  const compared = routes.filter(({ history }) => history !== "thread");
  const lines = [
    ...routes.map((route) => `npx agui-mock check ${urlOf(route)}`),
    ...compared.map((route) => `npx agui-mock diff responses ${urlOf(route)}`),
  ];
  return [
    "## Holding a backend to it",
    "Put in your backend's address, and leave out a route that the UI does not use. `check` finds what breaks the protocol. `diff` sends each scenario's question from the frontend's `responses` folder, and finds what would break the UI. Both exit with 1 on a failure, and take `--header` for a credential.",
    fenced("sh", lines.join("\n")),
  ];
}

export function readmeOf(covered: Covered): string {
  const { routes, scenarios, stubs } = covered;
  const section = (heading: string[], parts: string[]): string[] => (parts.length > 0 ? [...heading, ...parts] : []);
  const parts = [
    MARK,
    "# The backend that this UI needs",
    "The UI was built against these replies. The events are those of [AG-UI](https://docs.ag-ui.com), and `openapi.json` has their schemas.",
    ...section(
      ["## Routes", bullets(TRANSPORT)],
      routes.flatMap((route) => routeSection(route, covered)),
    ),
    ...section(
      [
        "## Scenarios",
        "Each is shown on the first route that it answers on. On another, the steps, the header and the form of the text are that route's own, and the rest stays.",
      ],
      scenarios.flatMap(scenarioSection),
    ),
    ...section(["## Other routes", "`{{name}}` stands for a value from the request."], stubs.flatMap(stubSection)),
    ...(routes.length > 0 ? commands(covered) : []),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
