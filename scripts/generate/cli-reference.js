import { page } from "./format.js";

export async function cliReference(load) {
  const { commandGroups } = await load("hosts/commands/index.js");
  const { flagOf, usageOf } = await load("hosts/cli/help.js");
  const { globalOptions } = await load("hosts/cli/parse.js");
  const { code, fence, table } = await load("report/markdown.js");

  const optionTable = (options) => {
    const rows = Object.entries(options).map(([name, option]) => [
      code(flagOf(name, option)),
      option.type === "list" ? `${option.help} May repeat.` : option.help,
    ]);
    return rows.length > 0 && table(["Option", "Meaning"], rows);
  };
  const section = (command) => [
    `### ${command.name}`,
    `${command.summary}.`,
    code(`${usageOf(command)} [options]`),
    optionTable(command.options),
    fence(command.examples.join("\n"), "sh"),
  ];
  const text = page(
    "# Commands",
    "Results go to stdout, and warnings and progress to stderr. No command prompts without a terminal.",
    table(
      ["Exit status", "Meaning"],
      [
        ["0", "Done."],
        ["1", "Something needs a person: a conflict, a failed satellite, drift, or a pending change under `--check`."],
        ["2", "Bad input. Nothing was written."],
      ],
    ),
    "Every command takes these options.",
    optionTable(globalOptions),
    ...Object.entries(commandGroups).map(([heading, commands]) => [`## ${heading}`, ...commands.map(section)]),
  );
  return { "docs/reference/cli.md": text };
}
