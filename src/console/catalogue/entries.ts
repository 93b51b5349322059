import { ROUTE_NAMES, type RouteName } from "../../core/routes/turn.js";
import type { Catalogue } from "../../server/console-data.js";
import type { Setup } from "../try/setup.js";
import type { Wish } from "./next.js";

/** A scenario, keyword or fault, in one shape. */
export interface Entry {
  title: string;
  description: string;
  goodUi?: string;
  /** What to type in a UI. */
  text: string;
  keywords?: string[];
  pattern?: string;
  /** Set when its keywords do not work on every route. */
  routes?: readonly RouteName[];
  setup: Setup;
  /** Unset when only a prompt can ask for it. */
  wish?: Wish;
}

export interface Section {
  kind: "Scenarios" | "Keywords" | "Faults";
  title: string;
  entries: Entry[];
}

function scenarioEntry(scenario: Catalogue["scenarios"][number]): Entry {
  const { name, description, example, keywords, pattern, routes } = scenario;
  return {
    title: name,
    description,
    text: example,
    keywords,
    pattern,
    routes: routes.length < ROUTE_NAMES.length ? routes : undefined,
    setup: { route: routes.at(-1) ?? "agent", prompt: example, faults: "" },
    wish: { scenario: name },
  };
}

export function sectionsOf({ scenarios, faults, noFollowUpKeyword }: Catalogue): Section[] {
  const group = (title: string, has: (scenario: Catalogue["scenarios"][number]) => boolean): Section => ({
    kind: "Scenarios",
    title,
    entries: scenarios.filter(has).map(scenarioEntry),
  });
  const words: Entry[] = [
    {
      title: noFollowUpKeyword,
      description: "Switches follow-ups off in the answer route's header. It combines with any scenario.",
      goodUi: "Hides the follow-up field.",
      text: noFollowUpKeyword,
      setup: { route: "answer", prompt: `Follow-ups are ${noFollowUpKeyword}`, faults: "" },
    },
    {
      title: "#help",
      description: "Answers, in the chat, with every keyword and trigger.",
      text: "#help",
      setup: { route: "agent", prompt: "#help", faults: "" },
      wish: { scenario: "help" },
    },
  ];
  return [
    group("Your scenarios", ({ bundled }) => !bundled),
    group("Scenarios", ({ bundled, showsFixture }) => bundled && !showsFixture),
    { kind: "Keywords", title: "Other words", entries: words },
    ...faults.map(
      ({ title, faults }): Section => ({
        kind: "Faults",
        title: `Faults: ${title}`,
        entries: faults.map(({ usage, example, description, goodUi }) => ({
          title: usage,
          description,
          goodUi,
          text: example,
          setup: { route: "agent", prompt: "Hello", faults: example.slice(1) },
          wish: { fault: example.slice(1) },
        })),
      }),
    ),
    group("Scenarios that show a fixture", ({ bundled, showsFixture }) => bundled && showsFixture),
  ];
}
