import { type DataNode, toJson } from "../../core/data/node.js";
import { printCommented, printYaml } from "../../core/data/print-yaml.js";
import { describePosition, type Position } from "../../core/errors.js";
import type { PresetsReport, RenderReport } from "../../operations/config/config.js";
import type { RepoFacts } from "../../operations/options.js";
import { code, didNotFit, fit, tableSection } from "../markdown.js";
import { columns, count, type Line, styled, visible } from "../text.js";
import type { View } from "../view.js";

/** Labels go one to a line, as `docker/build-push-action` and `docker build --label` take them. */
function factOutputs({ facts, labels }: Partial<RepoFacts>): Record<string, string> {
  if (!facts || !labels) return {};
  const lines = Object.entries(labels).map(([name, value]) => `${name}=${value}`.trim().replace(/\s*[\r\n]\s*/g, " "));
  return { facts: JSON.stringify(facts), labels: lines.join("\n") };
}

/** Where each value was set, by its dotted path. */
function sourcesOf(node: DataNode, path = ""): Array<[string, Position]> {
  if (node.kind !== "map" || node.entries.size === 0) {
    return node.kind === "list" && node.items.some((item) => item.at.file !== node.at.file)
      ? node.items.flatMap((item, index) => sourcesOf(item, `${path}.${index}`))
      : [[path, node.at]];
  }
  return [...node.entries].flatMap(([key, value]) => sourcesOf(value, path ? `${path}.${key}` : key));
}

export function configView(report: RenderReport, explain = false): View {
  const config = toJson(report.config);
  const source = ({ at }: DataNode) => visible(describePosition(at) || "governance");
  return {
    json: explain ? { config, sources: Object.fromEntries(sourcesOf(report.config)) } : config,
    text: () => (explain ? printCommented(report.config, source) : printYaml(report.config)),
    outputs: { config: JSON.stringify(config), ...factOutputs(report) },
  };
}

export function factsView(report: RepoFacts): View {
  const rows = Object.entries(report.facts);
  return {
    json: report.facts,
    text: () =>
      rows.length > 0 ? columns(rows.map(([name, value]) => [styled("cyan", `{${name}}`), value])) : ["No facts."],
    outputs: factOutputs(report),
  };
}

export function presetsView(report: PresetsReport): View {
  const { presets, cached, changed } = report;
  const rows = presets.map(({ ref, kind, from, revision, warning }) => ({
    ref,
    kind,
    from: [from.replace("-", " "), revision && `at ${revision.slice(0, 7)}`, warning && "(source not reached)"]
      .filter(Boolean)
      .join(" "),
    isStale: warning !== null,
  }));
  const cache = cached.length > 0 ? `${count(cached.length, "cache file")} written.` : "The cache would change.";
  const summary = `${count(presets.length, "preset")}.${changed ? ` ${cache}` : ""}`;
  return {
    json: report,
    text: (): Line[] => [
      ...columns(
        rows.map(({ ref, kind, from, isStale }) => [
          styled("cyan", kind),
          ref,
          styled(isStale ? "yellow" : "dim", from),
        ]),
      ),
      summary,
    ],
    markdown(limit) {
      const cells = rows.map(({ ref, kind, from }) => [code(ref), kind, from]);
      return fit(limit, summary, tableSection(["Preset", "Kind", "Read from"], cells, didNotFit("preset")));
    },
    changed,
  };
}
