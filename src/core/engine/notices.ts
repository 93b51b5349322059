import { listFaultGroups } from "../faults/index.js";
import { NO_FOLLOW_UP_KEYWORD } from "../routes/answer.js";
import { ROUTE_NAMES } from "../routes/turn.js";
import { createScenario, type Scenario } from "../scenarios/scenario.js";
import { type Listing, listScenarios, type ScenarioIndex } from "../scenarios/scenario-index.js";
import { HELP } from "../scenarios/triggers.js";
import { showPattern } from "../text/patterns.js";

/** The mock's own words, as an answer in the chat. */
function notice(name: string, lines: string[]): Scenario {
  // The text is also cut between two braces, so that nothing in it is read as a placeholder or an escape.
  const text = lines.join("\n").split(/(?<=\n)|(?<=\{)(?=\{)/);
  return createScenario(name, "built in", { delay: 5, steps: [{ text }] });
}

/** Keeps users' text from being read as Markdown or HTML. */
function plain(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*<>[\]&|]/g, "\\$&");
}

/** What picks a scenario besides its name, and on which routes. */
export function describePicks({ keywords, pattern, routes }: Listing): string {
  const picks = [...keywords.map((keyword) => `"${keyword}"`), ...(pattern ? [showPattern(pattern)] : [])].join(", ");
  return picks && routes.length < ROUTE_NAMES.length ? `${picks} (${routes.join(", ")} route)` : picks;
}

export function helpNotice(scenarios: ScenarioIndex): Scenario {
  const lines = listScenarios(scenarios).map((listing) => {
    const picks = describePicks(listing);
    return `- **#${plain(listing.name)}**${picks && ` or ${plain(picks)}`}${listing.description && `: ${plain(listing.description)}`}`;
  });
  const faults = listFaultGroups().flatMap((group) => [
    `\n### ${group.title}\n`,
    ...group.faults.map(({ usage, description }) => `- \`${usage}\`: ${description}`),
  ]);
  return notice(HELP, [
    "## Scenarios\n\nType a name with its #, or a keyword, anywhere in your message.\n",
    ...lines,
    `- "${NO_FOLLOW_UP_KEYWORD}" (answer route): switches follow-ups off, with any scenario.`,
    "\n## Faults\n\nAdd any of these to any message: `weather #slow #drop=TOOL_CALL_ARGS`. `AT` is a count of events or an event type; without it, the fault strikes half-way.",
    ...faults,
  ]);
}

/** A mistyped fault is explained in the chat, because a 400 would look like the fault itself. */
export function mistakeNotice(explanation: string): Scenario {
  return notice("bad-trigger", [plain(explanation), "", "No fault was applied. Type `#help` for every trigger."]);
}
