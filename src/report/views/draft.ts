import { groupBy } from "../../core/collections.js";
import type { DraftReport } from "../../core/infer/report.js";
import { columns, count, type Line, styled } from "../text.js";

const PATHS_SHOWN = 6;

function layerLines({ directory, repos, files }: DraftReport["layers"][number]): Line[] {
  const rows = files.map((file) => [
    file.path,
    styled("dim", file.repos === repos ? "all" : `${file.repos} of ${repos}`),
    styled("cyan", file.uses.join(", ")),
  ]);
  const summary = `  ${count(files.length, "file")} for ${count(repos, "repo")}`;
  return [[styled("bold", directory), summary], ...columns(rows, "  "), ""];
}

function leftOutLines({ leftOut }: DraftReport): Line[] {
  const rows = [...groupBy(leftOut, ({ reason }) => reason)].sort().map(([reason, files]) => {
    const paths = files.map(({ path, repo }) => (repo ? `${path} of ${repo}` : path));
    const shown = reason === "may hold a secret" ? paths.length : PATHS_SHOWN;
    const rest = paths.length > shown ? `, and ${paths.length - shown} more, which --json lists` : "";
    return [styled("yellow", reason), paths.slice(0, shown).join(", ") + rest];
  });
  return rows.length > 0 ? [styled("bold", "Left out"), ...columns(rows, "  "), ""] : [];
}

/** What `init --from` found, and what it left out. */
export function draftLines(draft: DraftReport): Line[] {
  const { stacks, layers, skipped } = draft;
  const total = stacks.flatMap(({ repos }) => repos).length;
  const filled = layers.filter(({ files }) => files.length > 0);
  const strays = stacks.find(({ name }) => name === "other")?.repos;
  const nothing =
    total === 1 ? "One repo has nothing to be compared with" : `These ${total} repos have nothing in common`;
  return [
    ...(filled.length > 0
      ? filled.flatMap(layerLines)
      : [styled("yellow", `${nothing}, so the template is empty.`), ""]),
    ...(strays ? [styled("yellow", `Like no other repo, and so in the stack "other": ${strays.join(", ")}`), ""] : []),
    ...leftOutLines(draft),
    ...skipped.map(({ at, reason }): Line => [styled("red", `${at} is left out. `), reason]),
    ...(skipped.length > 0 ? [""] : []),
  ];
}
