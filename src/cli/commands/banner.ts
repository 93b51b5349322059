import { NO_FOLLOW_UP_KEYWORD } from "../../core/routes/answer.js";
import { ROUTES } from "../../core/routes/index.js";
import { showsFixture } from "../../core/scenarios/scenario.js";
import type { ScenarioIndex } from "../../core/scenarios/scenario-index.js";
import { showUrl } from "../../node/http-client.js";
import { oneLine } from "../../node/log.js";
import { columns, styled } from "../command-line/terminal.js";

const MOST_KEYWORDS = 10;

/** One keyword for each scenario, the user's first. The bundled fixtures' long phrases are left to the console. */
function keywordsOf({ entries }: ScenarioIndex, onEveryRoute: boolean): string {
  const listed = [...entries.values()]
    .filter(({ routes }) => (routes.length === ROUTES.length) === onEveryRoute)
    .filter(({ bundled, scenario }) => !(bundled && showsFixture(scenario)))
    .sort((a, b) => Number(a.bundled) - Number(b.bundled));
  const keywords = [...new Set(listed.flatMap((entry) => entry.keywords.slice(0, 1)))];
  const more = keywords.length > MOST_KEYWORDS ? `, and ${keywords.length - MOST_KEYWORDS} more` : "";
  return oneLine(keywords.slice(0, MOST_KEYWORDS).join(", ")) + more;
}

/** What follows the line with the URL. */
export function banner(url: string, scenarios: ScenarioIndex, upstream: URL | undefined): string {
  return [
    "",
    styled("bold", "Console"),
    `  Open ${url} to browse scenarios, try them and watch your UI's runs.`,
    "",
    styled("bold", "Routes"),
    columns([
      ...ROUTES.map(({ paths }) => ["POST", paths[0]] as const),
      ["*", "/api/copilotkit (CopilotKit's runtimeUrl)"],
      ["GET", "/health"],
      ...(upstream
        ? [["*", `Whatever your own files do not answer goes to ${oneLine(showUrl(upstream))}`] as const]
        : []),
    ]),
    "",
    styled("bold", "Try it"),
    `  curl -N ${url}/orgs/demo/agents/demo/answer -d '{"q":"Hello"}'`,
    "",
    styled("bold", "Keywords to type in your UI"),
    columns([
      ["every route", keywordsOf(scenarios, true)],
      ["answer route", `${NO_FOLLOW_UP_KEYWORD} (switches follow-ups off)`],
      ["some routes", keywordsOf(scenarios, false)],
      ["#help", `lists all ${scenarios.entries.size} scenarios and every fault, with their routes`],
    ]),
    "",
    styled("dim", "Ctrl-C stops the mock."),
  ].join("\n");
}
