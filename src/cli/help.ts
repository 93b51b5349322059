import type { Command } from "./command-line/command.js";
import { columns } from "./command-line/terminal.js";
import { COMMANDS, SERVE } from "./commands/index.js";

export function helpFor(command: Command): string {
  const flags = Object.entries(command.flags).map(([name, { value, variable, repeatable, description }]) => {
    const notes = [repeatable && " Repeatable.", variable && ` Variable: ${variable}.`].filter(Boolean).join("");
    return [`--${name} ${value ?? ""}`, description + notes] as const;
  });
  const options = `Flags:\n${columns([...flags, ["--help", "Show this help."], ["--version", "Show the version."]])}`;
  if (command !== SERVE) {
    return [
      `Usage: agui-mock ${command.name} [flags] ${command.operands}`.trimEnd(),
      command.description,
      options,
    ].join("\n\n");
  }
  return [
    "Usage: agui-mock [command] [flags]",
    "A mock AG-UI backend for frontend work.",
    `Commands:\n${columns(COMMANDS.map(({ name, operands, description }) => [`${name} ${operands}`, description]))}`,
    options,
    "Every command has its own --help.",
  ].join("\n\n");
}
