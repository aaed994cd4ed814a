import { remember } from "../memo.js";
import type { SourceRepo } from "./copies.js";
import { fileKindOf } from "./kinds.js";
import { hasPlaceholder } from "./liquid.js";
import { isFreeText, isToolchain, isVersion, PLAIN_VALUE, type Setting, settingIn, stemOf } from "./settings.js";
import { mostCommon } from "./similarity.js";

export type ValuesByRepo = ReadonlyMap<SourceRepo, string>;

export interface Variable {
  /** Its preferred name, before any suffix or prefix that makes it unique. */
  meaning: string;
  values: Map<SourceRepo, string>;
}

/** The variables of one stack. */
export class Variables {
  readonly byName = new Map<string, Variable>();

  /** `reserved` names are taken by the spellings of the repo's name. */
  constructor(private readonly reserved: readonly string[]) {}

  /** The name of the variable for these values: one that has them already, or a new one. */
  use(meaning: string, path: string, values: ValuesByRepo): string {
    const name = [...this.byName].find(([, each]) => isSame(each, meaning, values))?.[0] ?? this.#free(meaning, path);
    const variable = remember(this.byName, name, () => ({ meaning, values: new Map() }));
    for (const [repo, value] of values) variable.values.set(repo, value);
    return name;
  }

  #free(meaning: string, path: string): string {
    const qualified = meaning.startsWith(`${stemOf(path)}_`) ? meaning : `${stemOf(path)}_${meaning}`;
    const isTaken = (name: string) => this.byName.has(name) || this.reserved.includes(name);
    let name = isTaken(meaning) ? qualified : meaning;
    for (let number = 2; isTaken(name); number++) name = `${qualified}_${number}`;
    return name;
  }
}

/** Whether `values` belong to `variable`: no repo disagrees, and the name matches or three distinct values coincide. */
function isSame(variable: Variable, meaning: string, values: ValuesByRepo): boolean {
  const both = [...values].filter(([repo]) => variable.values.has(repo));
  if (both.some(([repo, value]) => variable.values.get(repo) !== value)) return false;
  return variable.meaning === meaning || new Set(both.map(([, value]) => value)).size > 2;
}

/** A value that each repo has for itself, such as a port, gets no default: a new repo must give its own. */
export function defaultOf({ values }: Variable, isNeeded: boolean): string | undefined {
  const { value = "", count } = mostCommon(values.values());
  if (count > 1 || values.size < 3) return value;
  return isNeeded ? (/\s/.test(value) ? "" : value) : undefined;
}

/** One repo's line for a line of the template. */
export interface Counterpart {
  repo: SourceRepo;
  line: string;
  literal: string;
}

/** The share of repos that must differ from the usual value. Below it, their values stay local edits. */
const SHARE_APART = 0.15;

/** Settings that repos commonly choose for themselves. */
const IS_KNOWN = /(^|_)(port|year|branch|owners?|team|email|cron|description|title|maintainer)$/;

/** Each repo's value, if this setting is worth a variable. */
export function variableValues(
  path: string,
  name: string,
  own: Setting,
  others: readonly Counterpart[],
  holders: number,
) {
  const isComment = fileKindOf(path) !== "prose" && /^\s*(#|\/\/|\*\s+\w)/.test(own.before);
  if (isComment || isFreeText(own)) return undefined;
  if (!isToolchain(name) && (fileKindOf(path) === "manifest" || isVersion(own.value))) return undefined;
  const quoteOf = ({ before }: Setting) => /["']$/.exec(before)?.[0];
  const found = others.flatMap(({ repo, line, literal }) => {
    const [general, setting] = [settingIn(line, path), settingIn(literal, path)];
    if (!general || setting?.label !== own.label) return [];
    // Between other quotes, only a plain word means the same. Braces could be read as Liquid.
    const fits = quoteOf(setting) === quoteOf(own) || /^[\w./-]+$/.test(setting.value);
    const isWhole = PLAIN_VALUE.test(setting.value);
    return fits && isWhole ? [{ repo, general: general.value, value: setting.value }] : [];
  });
  const apart = found.length - mostCommon(found.map(({ general }) => general.replace(/["'\s]/g, ""))).count;
  if (found.length < others.length * 0.75 || apart < found.length * SHARE_APART || apart === 0) return undefined;
  if (found.filter(({ general }) => hasPlaceholder(general)).length > found.length / 2) return undefined;
  if (!isToolchain(name) && !IS_KNOWN.test(name)) {
    // Any other setting may differ only because one copy is older. A phrase or a lone exception suggests that.
    if (found.some(({ value }) => /\s/.test(value)) || (found.length > 5 && apart < 2) || found.length < holders * 0.75)
      return undefined;
  }
  return new Map(found.map(({ repo, value }) => [repo, value]));
}
