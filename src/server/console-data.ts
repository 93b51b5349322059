// What the console reads. Its page imports these types, so nothing here comes from Node.
import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Problem } from "../core/data/problem.js";
import type { Override } from "../core/engine/choose.js";
import type { RunSummary } from "../core/engine/run.js";
import { type FaultListing, listFaultGroups } from "../core/faults/index.js";
import { callFixture } from "../core/fixtures/call.js";
import type { Resource } from "../core/fixtures/manifest.js";
import type { Fixture, Fixtures } from "../core/fixtures/read.js";
import { NO_FOLLOW_UP_KEYWORD } from "../core/routes/answer.js";
import { ROUTES } from "../core/routes/index.js";
import { showsFixture } from "../core/scenarios/scenario.js";
import { type Listing, listScenarios, type ScenarioIndex } from "../core/scenarios/scenario-index.js";

export type RunLine = Pick<
  RunSummary,
  "id" | "runId" | "route" | "prompt" | "scenario" | "faults" | "status" | "startedAt"
>;

/** What the mock is doing. */
export interface Overview {
  /** Oldest first. */
  runs: RunLine[];
  dropped: number;
  next: Override;
  standingFaults: string[];
  problems: Problem[];
}

/** What the mock can do. */
export interface Catalogue {
  routes: { name: string; path: string }[];
  scenarios: (Listing & { showsFixture: boolean })[];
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

export function lineOf({ id, runId, route, prompt, scenario, faults, status, startedAt }: RunSummary): RunLine {
  return { id, runId, route, prompt: prompt.slice(0, PROMPT_IN_A_LINE), scenario, faults, status, startedAt };
}

export function catalogueOf(scenarios: ScenarioIndex, fixtures: Fixtures, isLive: boolean): Catalogue {
  const names = new Set(
    [...scenarios.entries.values()].flatMap(({ scenario }) => (showsFixture(scenario) ? scenario.name : [])),
  );
  return {
    routes: ROUTES.map(({ name, path }) => ({ name, path })),
    scenarios: listScenarios(scenarios).map((listing) => ({ ...listing, showsFixture: names.has(listing.name) })),
    isLive,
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
