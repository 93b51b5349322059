import { ROUTE_NAMES, type RouteName } from "../../core/routes/turn.js";
import type { Catalogue } from "../../server/console/data.js";
import { quoted, type Setup } from "../try/setup.js";
import type { OverrideItem } from "./next.js";

/** What a card shows: a scenario, keyword, fault, stub or tool. */
export interface Entry {
  title: string;
  description: string;
  goodUi?: string;
  /** What Copy gives: the text to type in a UI, or a stub's curl command. */
  text: string;
  keywords?: string[];
  pattern?: string;
  /** Set when its keywords do not work on every route. */
  routes?: readonly RouteName[];
  /** The routes on which it can play at all, by its name if not by its keywords. Default: every one. */
  playsOn?: readonly RouteName[];
  /** How its link fills in Try it. A stub has no link. */
  setup?: Setup;
  /** What Apply to next run sets. Unset when only a prompt can ask for it. */
  override?: OverrideItem;
}

export interface Section {
  kind: "Scenarios" | "Keywords" | "Faults" | "Stubs" | "Threads" | "Tools";
  title: string;
  entries: Entry[];
}

function scenarioEntry(scenario: Catalogue["scenarios"][number]): Entry {
  const { name, description, example, keywords, pattern, routes, after } = scenario;
  // Try it may have no such earlier answer, so there the name picks the scenario.
  const prompt = after && !example.includes("#") ? `#${name} ${example}` : example;
  return {
    title: name,
    description: after ? `${description} It answers only after ${after.join(" or ")}.`.trim() : description,
    text: example,
    keywords,
    pattern,
    routes: routes.length < ROUTE_NAMES.length ? routes : undefined,
    playsOn: scenario.needsAgentRoute ? ["agent"] : undefined,
    setup: { route: routes.at(-1) ?? "agent", prompt, faults: "" },
    override: { scenario: name },
  };
}

function stubEntry({ name, source, replies }: Catalogue["stubs"][number]): Entry {
  const [, method = "", path = ""] = /^(\S+) (.*)/.exec(name) ?? [];
  const statuses = replies.map(({ status = 200, if: condition }) =>
    condition ? `${status} if \`${JSON.stringify(condition)}\`` : String(status),
  );
  return {
    title: name,
    description: `Answers ${statuses.join(", or else ")}. From ${source}.`,
    text: `curl ${method === "HEAD" ? "-I" : `-i -X ${method}`} ${quoted(location.origin + path)}`,
  };
}

function threadEntry({ id, name, prompts }: Catalogue["threads"][number]): Entry {
  const description = `It begins with: ${prompts.map((prompt) => `“${prompt}”`).join(", ")}. Give its id as a threadId or a conversationId to go on with it.`;
  return { title: name, description, text: id };
}

/** How an entry is asked for on a route, or undefined if it cannot play there. */
export function entryOn(route: RouteName, entry: Entry): Entry | undefined {
  const { routes = ROUTE_NAMES, playsOn = ROUTE_NAMES, setup, override } = entry;
  if (!setup || !playsOn.includes(route)) return undefined;
  if (routes.includes(route)) return { ...entry, setup: { ...setup, route } };
  if (!override?.scenario) return undefined;
  const text = entry.text.includes("#") ? entry.text : `#${override.scenario} ${entry.text}`;
  return { ...entry, text, keywords: [], pattern: undefined, setup: { ...setup, route, prompt: text } };
}

function toolEntry({ name, description }: Catalogue["tools"][number]): Entry {
  const text = `#tool=${name}`;
  return { title: text, description, text, routes: ["agent"], setup: { route: "agent", prompt: text, faults: "" } };
}

export function sectionsOf({ scenarios, stubs, threads, tools, faults, noFollowUpKeyword }: Catalogue): Section[] {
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
      routes: ["answer"],
      setup: { route: "answer", prompt: `Follow-ups are ${noFollowUpKeyword}`, faults: "" },
    },
    {
      title: "#help",
      description: "Answers, in the chat, with every keyword and trigger.",
      text: "#help",
      setup: { route: "agent", prompt: "#help", faults: "" },
      override: { scenario: "help" },
    },
  ];
  return [
    group("Your scenarios", ({ bundled }) => !bundled),
    { kind: "Stubs", title: "Your stubs", entries: stubs.map(stubEntry) },
    { kind: "Threads", title: "Your threads", entries: threads.map(threadEntry) },
    { kind: "Tools", title: "Your UI's tools", entries: tools.map(toolEntry) },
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
          override: { fault: example.slice(1) },
        })),
      }),
    ),
    group("Scenarios that show a fixture", ({ bundled, showsFixture }) => bundled && showsFixture),
  ];
}

/** Takes words such as "on the answer route" out of a search, because they name a route and are in no card's text. */
export function splitRoute(query: string): { words: string; route?: RouteName } {
  const phrase = new RegExp(`\\b(?:on )?(?:the )?(${ROUTE_NAMES.join("|")}) route\\b`, "i");
  const name = phrase.exec(query)?.[1]?.toLowerCase();
  return { words: query.replace(phrase, ""), route: ROUTE_NAMES.find((one) => one === name) };
}
