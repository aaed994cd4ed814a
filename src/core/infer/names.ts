import { groupOf, slugOf } from "../config/anchor.js";
import { fillPlaceholders, placeholder } from "./liquid.js";
import { documentFrequencies, frequencies } from "./similarity.js";

/** One way in which files spell the name of their repo. */
export interface NameForm {
  /** A fact, or a variable with `liquid` as its default. */
  name: string;
  liquid?: string;
  /** It is only part of the slug, so it may match an ordinary word, as `static` from `web-static` does. */
  isShort?: boolean;
  of(location: string): string;
}

const SPELLINGS: ReadonlyArray<[suffix: string, filters: string, spell: (name: string) => string]> = [
  ["dashed", "replace: '_', '-'", (name) => name.replaceAll("_", "-")],
  ["underscored", "replace: '-', '_'", (name) => name.replaceAll("-", "_")],
  ["lower", "downcase", (name) => name.toLowerCase()],
  ["upper", "replace: '-', '_' | upcase", (name) => name.replaceAll("-", "_").toUpperCase()],
  ["capitalized", "capitalize", (name) => name.charAt(0).toUpperCase() + name.slice(1).toLowerCase()],
];

/** The longest prefix or suffix that most slugs share. `partsOf` lists the candidates of one slug. */
function sharedPart(slugs: readonly string[], partsOf: (slug: string) => string[]): string {
  const shared = [...frequencies(slugs.flatMap(partsOf))].filter(
    ([, count]) => count > Math.max(1, slugs.length * 0.6),
  );
  return shared.reduce((longest, [part]) => (part.length > longest.length ? part : longest), "");
}

const separatorsIn = (slug: string) => [...slug.matchAll(/[-_.]/g)].map(({ index }) => index);

export function nameFormsOf(locations: readonly string[]): NameForm[] {
  const slugs = locations.map(slugOf);
  const prefix = sharedPart(slugs, (slug) => separatorsIn(slug).map((at) => slug.slice(0, at + 1)));
  const suffix = sharedPart(slugs, (slug) => separatorsIn(slug).map((at) => slug.slice(at)));
  const filters = [prefix && ` | remove_first: '${prefix}'`, suffix && ` | remove: '${suffix}'`].join("");
  const short = (location: string) => slugOf(location).replace(prefix, "").replaceAll(suffix, "");
  const spelt = (stem: string, source: string, of: NameForm["of"], isShort: boolean) =>
    SPELLINGS.map(([way, filter, spell]) => ({
      name: `${stem}_${way}`,
      liquid: `{{ ${source} | ${filter} }}`,
      isShort,
      of: (location: string) => spell(of(location)),
    }));
  const hasOneGroup = new Set(locations.map(groupOf)).size <= 1;
  return [
    { name: "facts.slug", of: slugOf },
    ...spelt("slug", "facts.slug", slugOf, false),
    ...(hasOneGroup ? [] : [{ name: "facts.org.id", of: groupOf }]),
    ...(filters ? [{ name: "short_name", liquid: `{{ facts.slug${filters} }}`, isShort: true, of: short }] : []),
    ...(filters ? spelt("short_name", `facts.slug${filters}`, short, true) : []),
  ];
}

/** Replaces the repo's name, where it stands as a word. Of forms that are spelt alike, the first counts. */
function replacer(forms: readonly NameForm[], location: string): (line: string) => string {
  const names = new Map(forms.map((form) => [form.of(location), form.name] as const).reverse());
  const words = [...names.keys()].filter(Boolean).sort((a, b) => b.length - a.length);
  const pattern = new RegExp(`(?<![A-Za-z\\d])(${words.join("|").replaceAll(".", "\\.")})(?![A-Za-z\\d])`, "g");
  return (line) => line.replace(pattern, (word) => placeholder(names.get(word) ?? ""));
}

const MAX_CANDIDATES = 200;

/**
 * Each repo's lines, with placeholders where that makes more repos agree. Among `api`, `web` and `cli`, the lines
 * `image: api`, `image: web` and `image: cli` all become `image: <slug>`. The line `docs: /api`, which all three have, stays.
 */
export function withNamePlaceholders(
  files: ReadonlyArray<{ location: string; lines: readonly string[] }>,
  forms: readonly NameForm[],
): string[][] {
  const literal = documentFrequencies(files.map(({ lines }) => lines));
  const proposed = files.flatMap(({ location, lines }) => {
    const ways = [forms.filter(({ isShort }) => !isShort), forms].map((some) => replacer(some, location));
    return [...new Set(lines.flatMap((line) => ways.map((replace) => replace(line)).filter((each) => each !== line)))];
  });
  const repos = files.map(({ location, lines }) => ({
    lines,
    has: new Set(lines),
    names: new Map(forms.map((form) => [form.name, form.of(location)])),
    chosen: new Map<string, { line: string; support: number }>(),
  }));
  for (const line of [...frequencies(proposed).keys()].slice(0, MAX_CANDIDATES)) {
    const rendered = repos.map((repo) => ({
      repo,
      text: fillPlaceholders(line, (name) => repo.names.get(name) ?? ""),
    }));
    const matches = rendered.filter(({ repo, text }) => repo.has.has(text));
    for (const { repo, text } of matches) {
      const rival = repo.chosen.get(text)?.support ?? literal.get(text) ?? 0;
      if (matches.length > rival) repo.chosen.set(text, { line, support: matches.length });
    }
  }
  return repos.map(({ lines, chosen }) => lines.map((line) => chosen.get(line)?.line ?? line));
}
