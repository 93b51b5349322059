// What the console reads. Its page imports these types, so nothing here comes from Node.
import type { Tool } from "@ag-ui/core";
import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Problem } from "../../core/data/problem.js";
import type { Override } from "../../core/engine/choose.js";
import type { EngineSettings } from "../../core/engine/engine.js";
import type { LoggedRequest } from "../../core/engine/request-log.js";
import type { RunSummary } from "../../core/engine/run.js";
import { type FaultListing, listFaultGroups } from "../../core/faults/index.js";
import { callFixture } from "../../core/fixtures/call.js";
import type { Resource } from "../../core/fixtures/manifest.js";
import type { Fixture, Fixtures } from "../../core/fixtures/read.js";
import { NO_FOLLOW_UP_KEYWORD } from "../../core/routes/answer.js";
import { ROUTES } from "../../core/routes/index.js";
import { type Scenario, showsFixture } from "../../core/scenarios/scenario.js";
import { type Listing, listScenarios } from "../../core/scenarios/scenario-index.js";
import type { Stub } from "../../core/stubs/stub.js";

/** A run as the list shows it. Its prompt, its problems and its warnings are cut short. */
export type RunLine = Pick<
  RunSummary,
  | "id"
  | "runId"
  | "threadId"
  | "route"
  | "query"
  | "prompt"
  | "scenario"
  | "faults"
  | "status"
  | "replyKind"
  | "why"
  | "problems"
  | "warnings"
  | "startedAt"
> & {
  /** Each word of the whole prompt, once, for the filter. */
  words: string;
};

/** A stub's call or a refused request, as the list shows it. */
export type RequestLine = Pick<
  LoggedRequest,
  "id" | "method" | "path" | "query" | "status" | "answeredBy" | "faults" | "startedAt"
> & {
  /** Set if it was refused. */
  errorCode?: string;
};

/** What the mock is doing. */
export interface Overview {
  /** Oldest first. */
  runs: RunLine[];
  /** Oldest first. */
  requests: RequestLine[];
  /** How many runs the journal has dropped to make room. */
  dropped: number;
  next: Override;
  /** The faults that every run gets. */
  standingFaults: string[];
  problems: Problem[];
}

/** What the mock can do. */
export interface Catalogue {
  routes: { name: string; path: string }[];
  scenarios: (Listing & { showsFixture: boolean; needsAgentRoute: boolean })[];
  threads: { id: string; name: string; prompts: string[] }[];
  /** The real backend's origin, if there is one. */
  upstream?: string;
  stubs: Pick<Stub, "name" | "source" | "replies">[];
  /** The frontend tools that the runs in the journal have declared. */
  tools: Tool[];
  /** Whether a real backend or a model answers some turns. */
  isLive: boolean;
  noFollowUpKeyword: string;
  faults: { title: string; faults: FaultListing[] }[];
  fixtures: { name: string; type?: Resource["type"] }[];
}

/** A fixture, called with its example's arguments. */
export interface FixturePreview {
  name: string;
  description: string;
  type?: Resource["type"];
  source?: string;
  args: Record<string, unknown>;
  result: CallToolResult;
}

const PROMPT_IN_A_LINE = 120;
const LONGEST_WORD = 40;
const WARNINGS_IN_A_LINE = 5;

export function runLineOf(run: RunSummary): RunLine {
  const { id, runId, threadId, route, query, replyKind, scenario, why, faults, status, startedAt } = run;
  return {
    ...{ id, runId, threadId, route, query, replyKind, scenario, why, faults, status, startedAt },
    prompt: run.prompt.slice(0, PROMPT_IN_A_LINE),
    words: [...new Set(run.prompt.split(/\s+/))].filter((word) => word.length <= LONGEST_WORD).join(" "),
    problems: run.problems.slice(0, WARNINGS_IN_A_LINE),
    warnings: run.warnings.slice(0, WARNINGS_IN_A_LINE),
  };
}

export function requestLineOf(request: LoggedRequest): RequestLine {
  const { id, method, path, query, status, answeredBy, faults, error, startedAt } = request;
  return { id, method, path, query, status, answeredBy, faults, errorCode: error?.code, startedAt };
}

/** Whether it waits for a reply or shows a UI, which the answer routes' requests and clients cannot do. */
function needsAgentRoute({ script }: Scenario): boolean {
  const waits = (call: object): boolean => "tool" in call && ("approval" in call || !("result" in call));
  return [...(script?.resumePoints.keys() ?? [])].some((step) =>
    "tools" in step ? step.tools.some(waits) : waits(step) || ["interrupt", "a2ui", "ui"].some((kind) => kind in step),
  );
}

export function catalogueOf(settings: EngineSettings, fixtures: Fixtures, tools: Tool[], upstream?: URL): Catalogue {
  const scenarios = settings.scenarios();
  // Of two stubs on one route, the one that is asked first is listed.
  const stubs = new Map<string, Stub>();
  for (const stub of settings.stubs().flat()) if (!stubs.has(stub.key)) stubs.set(stub.key, stub);
  const namesOf = (holds: (scenario: Scenario) => boolean): Set<string> =>
    new Set([...scenarios.entries.values()].flatMap(({ scenario }) => (holds(scenario) ? scenario.name : [])));
  const [withFixture, agentOnly] = [namesOf(showsFixture), namesOf(needsAgentRoute)];
  return {
    routes: ROUTES.map(({ name, paths }) => ({ name, path: paths[0] })),
    scenarios: listScenarios(scenarios).map((listing) => ({
      ...listing,
      showsFixture: withFixture.has(listing.name),
      needsAgentRoute: agentOnly.has(listing.name),
    })),
    threads: settings
      .threads()
      .map(({ id, name, turns }) => ({ id, name: name ?? id, prompts: turns.slice(0, 3).map(({ prompt }) => prompt) })),
    upstream: upstream?.origin,
    stubs: [...stubs.values()].map(({ name, source, replies }) => ({ name, source, replies })),
    tools,
    isLive: !!settings.responders?.length,
    noFollowUpKeyword: NO_FOLLOW_UP_KEYWORD,
    faults: listFaultGroups(),
    fixtures: [...fixtures.values()].map(({ name, resource }) => ({ name, type: resource?.type })),
  };
}

export function previewOf(fixture: Fixture, origin: string | undefined): FixturePreview {
  const { name, description, resource, source, scenarios } = fixture;
  const args = scenarios[0]?.args ?? {};
  return { name, description, type: resource?.type, source, args, result: callFixture(fixture, args, origin) };
}
