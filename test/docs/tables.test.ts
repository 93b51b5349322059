// The reference tables come from the definitions. `npm run docs` writes them again.
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands/index.js";
import { FAULT_GROUPS, listFaults } from "../../src/core/faults/index.js";
import { REQUEST_RULES } from "../../src/core/request-rules/index.js";
import { listScenarios } from "../../src/core/scenarios/scenario-index.js";
import { ScenarioFields, When } from "../../src/core/scenarios/schema.js";
import { STEP_KINDS } from "../../src/core/steps/index.js";
import { CHECKS } from "../../src/features/audit/checks/index.js";
import { ScenarioStore } from "../../src/node/scenario-store.js";
import { ROOT } from "../support/files.js";
import { PAGES, read } from "./pages.js";

const code = (text) => (text ? `\`${text.trim()}\`` : "");

function table(head, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}

const described = ({ shape }, prefix = "") =>
  Object.entries(shape).flatMap(([name, { description }]) => (description ? [[code(prefix + name), description]] : []));

function commands() {
  return COMMANDS.map((command) => {
    const [shared, own] = [new Map(), []];
    for (const [name, flag] of Object.entries(command.flags)) {
      const notes = `${flag.repeatable ? " Repeatable." : ""}${flag.variable ? ` Variable: ${code(flag.variable)}.` : ""}`;
      // A flag is described under the first command that has it.
      const first = COMMANDS.find(({ flags }) => flags[name] === flag);
      if (first === command) own.push([code(`--${name} ${flag.value ?? ""}`), flag.description + notes]);
      else shared.set(first.name, [...(shared.get(first.name) ?? []), code(`--${name}`)]);
    }
    const parts = [`## ${command.name} ${command.operands}`.trim(), command.description];
    if (own.length > 0) parts.push(table(["Flag", ""], own));
    for (const [name, flags] of shared) parts.push(`As for ${name}: ${flags.join(", ")}.`);
    return parts.join("\n\n");
  }).join("\n\n");
}

function faults() {
  return Object.entries(FAULT_GROUPS)
    .map(([group, title]) => {
      const rows = listFaults()
        .filter((fault) => fault.group === group)
        .map(({ usage, description }) => [code(usage), description]);
      return `## ${title}\n\n${table(["Trigger", "What happens"], rows)}`;
    })
    .join("\n\n");
}

function bundled() {
  const { scenarios: library } = new ScenarioStore([], () => {});
  const rows = listScenarios(library)
    .filter(({ name }) => !library.bundled.get(name).script.kinds.has("ui"))
    .map(({ name, keywords, description }) => [code(`#${name}`), keywords.join(", "), description]);
  return table(["Name", "Keyword", ""], rows);
}

const TABLES = {
  commands,
  faults,
  bundled,
  requests: () =>
    table(
      ["Rule", "Severity", "The request has"],
      REQUEST_RULES.map(({ name, severity, description }) => [code(name), severity, description]),
    ),
  checks: () =>
    table(
      ["Check", "Fails when"],
      CHECKS.map(({ id, failsWhen }) => [code(id), failsWhen]),
    ),
  fields: () => table(["Field", ""], [...described(ScenarioFields), ...described(When, "when.")]),
  steps: () =>
    table(
      ["Step", "Sends"],
      STEP_KINDS.map(({ name, description }) => [code(name), description]),
    ),
};

const GENERATED = /(<!-- generated: (\w+) -->\n).*?(<!-- end -->)/gs;

test.each(PAGES.filter((page) => read(page).includes("<!-- generated")))(
  "the tables in %s are current",
  async (page) => {
    const current = read(page).replace(GENERATED, (_, start, name, end) => `${start}\n${TABLES[name]()}\n\n${end}`);
    await expect(current).toMatchFileSnapshot(join(ROOT, page));
  },
);
