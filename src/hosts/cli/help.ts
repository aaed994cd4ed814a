import { columns, type Line, styled } from "../../report/text.js";
import type { Command, Option } from "../commands/command.js";
import { commandGroups } from "../commands/index.js";
import { familyOf, globalOptions } from "./parse.js";

export function usageOf({ name, args = [] }: Command): string {
  return ["stagefreight", name, ...args].join(" ");
}

export function flagOf(name: string, { type, value = "value", choices }: Option): string {
  return type === "boolean" ? `--${name}` : `--${name} <${choices?.join("|") ?? value}>`;
}

function summaries(group: readonly Command[]): Line[] {
  return columns(
    group.map(({ name, summary }) => [name.padEnd(20), summary]),
    "  ",
  );
}

export function overview(): Line[] {
  return [
    "Keep many repos in step with one policy, through pull requests that keep each repo's own edits.",
    "",
    [styled("bold", "Usage: "), "stagefreight <command> [options]"],
    ...Object.entries(commandGroups).flatMap(([heading, group]) => ["", styled("bold", heading), ...summaries(group)]),
    "",
    "Run `stagefreight <command> --help` for options and examples.",
    "Exit status: 0 done, 1 something needs a person, 2 bad input with nothing written.",
  ];
}

export function familyHelp(word: string): Line[] {
  const family = familyOf(word);
  return [
    [styled("bold", "Usage: "), `stagefreight ${word} <command> [options]`],
    "",
    styled("bold", "Commands"),
    ...summaries(family),
    "",
    styled("bold", "Examples"),
    ...family.map(({ examples }) => `  ${examples[0]}`),
    "",
    `Run \`stagefreight ${word} <command> --help\` for its options.`,
  ];
}

export function commandHelp(command: Command): Line[] {
  const options = Object.entries({ ...command.options, ...globalOptions });
  return [
    `${command.summary}.`,
    "",
    [styled("bold", "Usage: "), `${usageOf(command)} [options]`],
    "",
    styled("bold", "Options"),
    ...columns(
      options.map(([name, option]) => [flagOf(name, option), option.help]),
      "  ",
    ),
    "",
    styled("bold", "Examples"),
    ...command.examples.map((example) => `  ${example}`),
  ];
}
