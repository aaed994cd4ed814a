import type { ContributionRow, ExplainReport, FileOrigin, LayerRow } from "../../core/layers/report.js";
import { shortRevision } from "../../core/pins/lock.js";
import { shorten } from "../../core/text.js";
import type { GraphReport, PlanReport } from "../../operations/inspect/plan.js";
import { columns, count, type Line, styled, visible } from "../text.js";
import type { View } from "../view.js";
import { patchLines } from "./diff.js";

const VALUE_WIDTH = 60;

function layerLines(layers: readonly LayerRow[]): Line[] {
  const rows = layers.map(({ position, role, id, name, mount, revision }) => {
    const notes = [name !== id && name, mount && `at ${mount}/`, revision && `@ ${shortRevision(revision)}`];
    return [String(position), styled("cyan", role), id, styled("dim", notes.filter(Boolean).join(" "))];
  });
  return [styled("bold", "Layers, lowest precedence first"), ...columns(rows, "  ")];
}

function summarise({ contributions, skipped }: FileOrigin): string {
  if (skipped && contributions.length === 0) return "(turned off by when)";
  const live = contributions.filter(({ overridden }) => !overridden);
  return live.map(({ layer, strategy }) => (strategy === "create" ? layer : `${layer} (${strategy})`)).join(" → ");
}

export function planView(report: PlanReport): View {
  const files = Object.entries(report.files);
  const variables = report.variables.map(({ name, type, value, state, detect }) => [
    name,
    styled("dim", type ?? ""),
    state === "set" ? shorten(JSON.stringify(value), VALUE_WIDTH) : styled("yellow", `(${state})`),
    ...(detect === undefined ? [] : [styled("dim", `detect: ${detect}`)]),
  ]);
  return {
    json: report,
    text: () => [
      ...layerLines(report.layers),
      ...(variables.length > 0 ? ["", styled("bold", "Variables"), ...columns(variables, "  ")] : []),
      "",
      styled("bold", count(files.filter(([, { present }]) => present).length, "file")),
      ...columns(
        files.map(([path, origin]) => [
          origin.present ? path : styled("yellow", path),
          styled("dim", summarise(origin)),
        ]),
        "  ",
      ),
    ],
  };
}

/** The layer graph as a Mermaid flowchart. Arrows lead from a layer to those that it names. */
export function graphView(report: GraphReport): View {
  // Mermaid reads `#38;` as a character, so nothing in a name can act as its syntax or as HTML.
  const quote = (text: string) =>
    `"${visible(text).replace(/[^\p{L}\p{N} ./@:_-]/gu, (each) => `#${each.codePointAt(0)};`)}"`;
  const nodes = report.layers.map(({ position, name }) => `  L${position}[${quote(name)}]`);
  const edges = report.edges.map(({ from, to, kind }) => {
    const label = kind === "mount" ? `mount at ${report.layers[to - 1]?.mount}` : kind;
    return `  L${from} ${kind === "parent" ? "-->" : "-.->"}|${quote(label)}| L${to}`;
  });
  const mermaid = `${["flowchart BT", ...nodes, ...edges].join("\n")}\n`;
  return { json: { ...report, mermaid }, text: () => mermaid };
}

function stepNotes({ rendered, chosenBy, overridden }: ContributionRow): string {
  return [rendered && "rendered", chosenBy !== "default" && `by ${chosenBy}`, overridden && "overridden"]
    .filter(Boolean)
    .join(", ");
}

function originLines(path: string, { present, contributions, keys = [], skipped = [] }: FileOrigin): Line[] {
  const absence = skipped.length > 0 ? " (turned off)" : " belongs to the repo: no layer gives it.";
  const state = present ? "" : contributions.length > 0 ? " (deleted)" : absence;
  const off = skipped.map(({ layer, source, by }) => [
    styled("yellow", "off"),
    layer,
    source,
    styled("dim", `the ${by}'s when is false`),
  ]);
  const steps = columns(
    contributions.map((step) => [
      styled("cyan", step.strategy),
      step.layer,
      step.source,
      styled("dim", stepNotes(step)),
    ]),
    "  ",
  );
  const keyRows = keys.map(({ pointer, layer, value }) => [
    pointer,
    layer,
    styled("dim", shorten(value ?? "(secret)", VALUE_WIDTH)),
  ]);
  return [
    "",
    [styled("bold", path), state],
    ...steps.flatMap((line, index) => [line, ...patchLines(contributions[index]?.patch ?? "", "      ")]),
    ...columns(off, "  "),
    ...(keys.length > 0 ? ["", styled("bold", "Keys, and the layer that set each"), ...columns(keyRows, "  ")] : []),
  ];
}

export function explainView(report: ExplainReport): View {
  return {
    json: report,
    text: () => [
      ...layerLines(report.layers),
      ...Object.entries(report.files).flatMap(([path, origin]) => originLines(path, origin)),
    ],
  };
}
