import { makeBadge } from "badge-maker";
import { ReconcileError } from "../errors.js";
import { Absent, type Facts } from "../facts/registry.js";
import { gather } from "../need.js";
import { requireExpanded } from "./listing.js";

interface Badge {
  label: string;
  /** Its file's name. */
  name: string;
  text: string | Absent;
}

const NO_RELEASE = new Absent("no version tag is in the history.", "Tag a release, such as v1.0.0.");

/** The licence, the last release, then `more`: texts with `{tokens}`, by label. May throw a `Need`. */
export function badgesOf(facts: Facts, more: Readonly<Record<string, string>>): Badge[] {
  const standard = { license: () => facts.read("project.license"), release: () => releaseOf(facts) };
  const custom = Object.entries(more).map(
    ([label, text]) => [label, () => requireExpanded(facts, facts.expand(text))] as const,
  );
  const all = [...Object.entries(standard), ...custom];
  const byName = new Map(all.map(([label, read]) => [fileName(label), { label, read }]));
  return gather(byName, ([name, { label, read }]) => {
    const value = read();
    return { label, name, text: value instanceof Absent ? value : String(value) };
  });
}

/** Not `{version}` itself, which names the commit: committing such a badge would make it out of date. */
function releaseOf(facts: Facts): string | Absent {
  const version = facts.read("version");
  if (version instanceof Absent) return version;
  return String(version).startsWith("0.0.0-dev+") ? NO_RELEASE : String(version).replace(/-dev\+[\da-f]+$/, "");
}

function fileName(label: string): string {
  const words = label.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  if (words) return `${words.join("-")}.svg`;
  const message = `The label "${label}" gives its badge no file name.`;
  throw new ReconcileError("usage", { message, hint: "Put a letter or a digit in it." });
}

/** An SVG image. */
export function drawBadge(label: string, text: string): string {
  // XML has no way to write most of these, so one would spoil the whole image.
  const printable = (each: string) => each.replace(/[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]+/gu, " ").trim();
  return makeBadge({ label: printable(label), message: printable(text), color: "blue" });
}
