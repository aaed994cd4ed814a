import { groupBy } from "../collections.js";
import { type Position, type Problem, ReconcileError } from "../errors.js";
import { once, remember } from "../memo.js";
import { suggest } from "../suggest.js";
import { TOKEN } from "./tokens.js";

/** In a config string a list is joined with commas. Templates get lists and booleans as they are. */
type FactValue = string | boolean | readonly string[];

/** Why a fact has no value here. With `mayStay`, a config string can keep the token for another tool to fill in. */
export class Absent {
  constructor(
    readonly reason: string,
    readonly hint: string,
    readonly mayStay = false,
  ) {}
}

/** Works out one fact. Its dependencies are the facts that it reads from the registry. May throw a `Need`. */
export type FactProvider = (facts: Facts) => FactValue | Absent;

/** A fact's place below its family (`["handle"]` for `{org.handle}`), and its provider. */
export type Member = readonly [path: readonly string[], provider: FactProvider];

/** The facts whose names start with one word. */
export interface Family {
  members(facts: Facts): Iterable<Member>;
  /** What follows the family's word in a member's name. Default: a dot. */
  separator?: string;
  /** An unknown member is a mistake. In other families it is some other tool's token. */
  isClosed?: boolean;
  /** The provider for a name that is not listed, such as `sha:8`. */
  variant?(name: string, facts: Facts): FactProvider | undefined;
}

export type Families = Readonly<Record<string, Family>>;

const MAX_CHAIN = 100;
const MAX_CHARACTERS = 1_000_000;

const asText = (value: FactValue) => (typeof value === "object" ? value.join(", ") : String(value));

/** One repo's facts, each worked out on first use and once. */
export class Facts {
  readonly #members = new Map<string, Map<string, Member>>();
  readonly #values = new Map<string, FactValue | Absent>();
  readonly #trail: string[] = [];

  /**
   * With `onLeft`, a token that is `Absent` with `mayStay` is kept and reported. Without it, any absent fact is an
   * error.
   */
  constructor(
    private readonly families: Families,
    private readonly onLeft?: (problem: Problem) => void,
  ) {}

  names(): string[] {
    return Object.keys(this.families).flatMap((word) => [...this.#membersOf(word).keys()]);
  }

  get(name: string, at: Position = {}): string {
    return asText(this.#require(name, at));
  }

  /** The fact, if there is one by that name and it has a value here. */
  find(name: string): string | undefined {
    const value = this.#evaluate(name, {});
    return value === undefined || value instanceof Absent ? undefined : asText(value);
  }

  /** Fills in the `{tokens}` of a config string. `meanings` maps a token to the fact that it stands for in this string. */
  expand(text: string, at: Position = {}, meanings?: ReadonlyMap<string, string>): string {
    let size = text.length;
    return text.replace(TOKEN, (token, name: string) => {
      const value = this.#evaluate(meanings?.get(name) ?? name, at);
      if (value === undefined && !this.#isClosed(name)) return token;
      if (value instanceof Absent && value.mayStay && this.onLeft) {
        this.onLeft({ ...at, message: `${token} stays as written: ${value.reason}`, hint: value.hint });
        return token;
      }
      const filled = asText(this.#require(name, at, value));
      size += filled.length;
      if (size <= MAX_CHARACTERS) return filled;
      const message = `Facts make this text longer than ${MAX_CHARACTERS} characters.`;
      throw new ReconcileError("limit", { ...at, message, hint: "Use fewer facts that repeat other facts." });
    });
  }

  /** A fact's raw value, or why it has none, for providers that build on other facts. */
  read(name: string): FactValue | Absent {
    return this.#evaluate(name, {}) ?? this.#require(name, {});
  }

  /** The facts as templates read them: `facts.org.handle`, `facts.var.name`. Each is worked out when it is read. */
  scope(): Record<string, unknown> {
    const scope = {};
    for (const word of Object.keys(this.families)) {
      const get = once(() => this.#branch([...this.#membersOf(word)].map(([name, [path]]) => ({ name, path }))));
      Object.defineProperty(scope, word, { enumerable: true, get });
    }
    return scope;
  }

  #branch(facts: ReadonlyArray<{ name: string; path: readonly string[] }>): unknown {
    const own = facts.find(({ path }) => path.length === 0)?.name;
    if (own !== undefined && facts.length === 1) return this.#require(own, {});
    const inner = facts.filter(({ path }) => path.length > 0);
    // `facts.org` is both a value and a family.
    const branch = { [Symbol.toPrimitive]: () => (own === undefined ? "" : this.get(own)) };
    for (const [key, members] of groupBy(inner, ({ path }) => path[0] as string)) {
      const get = () => this.#branch(members.map(({ name, path }) => ({ name, path: path.slice(1) })));
      Object.defineProperty(branch, key, { enumerable: true, get });
    }
    return branch;
  }

  #require(name: string, at: Position, value = this.#evaluate(name, at)): FactValue {
    if (value instanceof Absent) {
      const message = `{${name}} has no value: ${value.reason}`;
      throw new ReconcileError("config", { ...at, message, hint: value.hint });
    }
    if (value !== undefined) return value;
    const word = wordOf(name);
    const known = this.#family(word) ? [...this.#membersOf(word).keys()] : this.names();
    throw new ReconcileError("config", { ...at, message: `There is no fact {${name}}.`, hint: suggest(name, known) });
  }

  #evaluate(name: string, at: Position): FactValue | Absent | undefined {
    const word = wordOf(name);
    const family = this.#family(word);
    if (!family) return undefined;
    if (this.#values.has(name)) return this.#values.get(name);
    if (this.#trail.includes(name)) {
      const message = `Facts form a cycle: ${[...this.#trail.slice(this.#trail.indexOf(name)), name].join(" → ")}.`;
      throw new ReconcileError("config", { ...at, message, hint: "Write one of them out." });
    }
    if (this.#trail.length >= MAX_CHAIN) {
      const message = `Facts build on one another more than ${MAX_CHAIN} times.`;
      throw new ReconcileError("limit", { ...at, message, hint: "Write one of them out." });
    }
    this.#trail.push(name);
    try {
      const value = (this.#membersOf(word).get(name)?.[1] ?? family.variant?.(name, this))?.(this);
      if (value !== undefined) this.#values.set(name, value);
      return value;
    } finally {
      this.#trail.pop();
    }
  }

  #family(word: string): Family | undefined {
    return Object.hasOwn(this.families, word) ? this.families[word] : undefined;
  }

  #isClosed(name: string): boolean {
    const word = wordOf(name);
    const family = this.#family(word);
    return family?.isClosed === true && name[word.length] === (family.separator ?? ".");
  }

  #membersOf(word: string): Map<string, Member> {
    return remember(this.#members, word, () => {
      const { members, separator = "." } = this.families[word] as Family;
      const nameOf = (path: readonly string[]) => (path.length > 0 ? word + separator + path.join(".") : word);
      return new Map([...members(this)].map((member) => [nameOf(member[0]), member]));
    });
  }
}

function wordOf(name: string): string {
  return name.split(/[.:]/, 1)[0] as string;
}
