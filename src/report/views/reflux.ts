import type { BlastRadius, BranchReport, ExtractReport, PromoteReport } from "../../core/reflux/report.js";
import { radiusSentence } from "../promotion.js";
import { andMore, columns, count, type Line, styled } from "../text.js";
import type { View } from "../view.js";
import { patchLines } from "./diff.js";

const MAX_NAMED = 20;

function radiusLines(radius: BlastRadius): Line[] {
  const names = [...radius.satellites, ...radius.dependents, ...radius.destinations];
  const shown = names.slice(0, MAX_NAMED).map((name) => `  ${name}`);
  return [styled("yellow", radiusSentence(radius)), ...shown, ...andMore(names.length, MAX_NAMED)];
}

function landedLines({ landed, templatized, dryRun }: PromoteReport | ExtractReport): Line[] {
  const rows = landed.map(({ mode, path, name, wrote }) => [
    styled("green", mode),
    path,
    styled("dim", `→ ${name}${wrote === undefined ? ", which has it already" : `: ${wrote}`}`),
  ]);
  return [
    ...columns(rows, "  "),
    ...templatized.map(({ path, name, value, line }) => `  ${path}: {{ ${name} }} stands for "${value}" in "${line}"`),
    ...(dryRun ? ["", ...patchLines(landed.map(({ patch }) => patch).join("")), ""] : []),
  ];
}

function branchLines({ repo, branch, commit, pushed, clone, url }: BranchReport): Line[] {
  if (commit === undefined) return [`It would be a commit on ${branch} of ${repo}.`];
  if (pushed) return [`Pushed ${branch} to ${repo}.`, ...(url ? [`Pull request: ${url}`] : [])];
  return [`Committed on ${branch} in ${clone}.`, "Nothing has left this machine. To publish it, add --push or --pr."];
}

function extractLines(report: ExtractReport): Line[] {
  const { dryRun, directory, ref, wired } = report;
  const next = wired
    ? `${dryRun ? "It would be" : "It is"} the template's last mixin.`
    : `The edits stay local until the template lists "${ref}" under "mixins".`;
  return [...landedLines(report), `${dryRun ? "Would write" : "Wrote"} a new layer in ${directory}.`, next];
}

const wroteAny = ({ landed }: PromoteReport) => landed.some(({ wrote }) => wrote !== undefined);

function promoteLines(report: PromoteReport): Line[] {
  const { dryRun, verified, landed, branches, rebaselined, extracted } = report;
  const rest = extracted ? extractLines(extracted) : [];
  if (landed.length === 0) return extracted ? rest : ["Nothing to promote. A file of the repo's own has to be named."];
  const paths = new Set(landed.map(({ path }) => path));
  const proof = verified ? "A fresh compile gives the edits." : "The round trip was skipped.";
  const waits = !dryRun && paths.size > rebaselined.length;
  return [
    ...landedLines(report),
    `${dryRun ? "Would promote" : "Promoted"} ${count(paths.size, "file")}. ${proof}`,
    ...(wroteAny(report) ? radiusLines(report.blastRadius) : []),
    ...branches.flatMap(branchLines),
    ...(waits ? ["The edit counts as a local change until an update brings it from the template."] : []),
    ...rest,
  ];
}

export function promoteView(report: PromoteReport): View {
  return {
    json: report,
    text: () => promoteLines(report),
    changed: wroteAny(report),
    pullRequests: report.branches.flatMap(({ url }) => url ?? []),
  };
}

export function extractView(report: ExtractReport): View {
  return { json: report, text: () => extractLines(report) };
}
