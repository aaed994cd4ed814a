import type { SourceRepo } from "./copies.js";
import { stemOf } from "./settings.js";
import { mostCommon } from "./similarity.js";

export type ValuesByRepo = ReadonlyMap<SourceRepo, string>;

export interface Variable {
  /** What it would be called if no other had that name. */
  meaning: string;
  values: Map<SourceRepo, string>;
}

/** The variables of one stack. */
export class Variables {
  readonly byName = new Map<string, Variable>();

  /** `reserved` names mean something else already. */
  constructor(private readonly reserved: readonly string[]) {}

  /** The name of the variable for these values: one that has them already, or a new one. */
  use(meaning: string, path: string, values: ValuesByRepo): string {
    const name = [...this.byName].find(([, each]) => isSame(each, meaning, values))?.[0] ?? this.#free(meaning, path);
    const known = this.byName.get(name);
    this.byName.set(name, {
      meaning: known?.meaning ?? meaning,
      values: new Map([...(known?.values ?? []), ...values]),
    });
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

/** Two settings of different names are one if they go together too often for chance. */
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
