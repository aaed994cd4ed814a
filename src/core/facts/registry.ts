import { type Position, ReconcileError } from "../errors.js";
import { remember } from "../memo.js";
import { suggest } from "../suggest.js";

/** Works out one fact. It reads the facts that it depends on from the registry. */
export type Provider = (facts: Facts) => string;

/** Families in which an unknown member is a mistake. Any other brace belongs to some other tool. */
const CLOSED_FAMILY = /^(org|orgs|path|metadata)\.|^var:/;
const TOKEN = /(?<![${])\{([a-z][\w.:-]*)\}/gi;

/** One repo's facts, each worked out on first use and once. */
export class Facts {
  readonly #values = new Map<string, string>();
  readonly #trail: string[] = [];

  constructor(private readonly providers: ReadonlyMap<string, Provider>) {}

  names(): string[] {
    return [...this.providers.keys()];
  }

  get(name: string, at: Position = {}): string {
    return remember(this.#values, name, () => {
      const provider = this.providers.get(name);
      if (!provider) {
        throw new ReconcileError("config", { ...at, message: `No fact {${name}}.`, hint: suggest(name, this.names()) });
      }
      if (this.#trail.includes(name)) {
        const message = `Facts form a cycle: ${[...this.#trail, name].join(" → ")}.`;
        throw new ReconcileError("config", { ...at, message, hint: "Write one of them out." });
      }
      this.#trail.push(name);
      try {
        return provider(this);
      } finally {
        this.#trail.pop();
      }
    });
  }

  /** Fills in the `{tokens}` of a config string. `extra` holds tokens that exist in this string alone. */
  expand(text: string, at: Position = {}, extra: ReadonlyMap<string, string> = new Map()): string {
    return text.replace(TOKEN, (token, name: string) => {
      const known = this.providers.has(name) || CLOSED_FAMILY.test(name);
      return extra.get(name) ?? (known ? this.get(name, at) : token);
    });
  }

  /** The facts as templates read them: `facts.org.handle`. */
  scope(prefix = ""): Record<string, unknown> {
    const scope: Record<string, unknown> = {};
    const names = this.names().filter((name) => name.startsWith(prefix));
    for (const key of new Set(names.map((name) => name.slice(prefix.length).split(".")[0] as string))) {
      const isFamily = names.some((name) => name.startsWith(`${prefix}${key}.`));
      const get = () => (isFamily ? this.scope(`${prefix}${key}.`) : this.get(prefix + key));
      Object.defineProperty(scope, key, { enumerable: true, get });
    }
    return scope;
  }
}
