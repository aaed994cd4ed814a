import { type DataNode, fromPlain, isNull, mapOf, spelt, toPlain } from "../../data/node.js";
import { attempt, orNothing, ReconcileError } from "../../errors.js";
import { remember } from "../../memo.js";
import { gather } from "../../need.js";
import { type OnError, raise } from "../../on-error.js";
import type { Graph } from "../graph/graph.js";
import { resultOf, type Scope } from "../render/memoise-by-reads.js";
import { fromText } from "./coerce.js";
import { accept, asText, choicesOf, type Declaration, declarationOf } from "./declaration.js";
import type { Detection, Detector } from "./detect-rule.js";
import { sampleMap, sampleOf } from "./samples.js";

/** Values that someone gave, by variable name. */
export type NamedValues = ReadonlyMap<string, DataNode>;

/** The sources of values. Lowest first, they rank: defaults, what `detector` finds, `saved`, `explicit`, `fixed`. */
export interface ValueInputs {
  /** Absent where there is no repo to look at. */
  detector?: Detector;
  /** The destination's saved answers. */
  saved?: NamedValues;
  /** Given in this run, and to be saved. */
  explicit?: NamedValues;
  /** A catalog's values, which are never saved. */
  fixed?: NamedValues;
  /** Names such as `facts`. Getters are run only if a template reads them. */
  builtins?: Scope;
  /** The value of `now`, unless one was saved. */
  now?: Date;
  /** Use a sample, which is a placeholder, for each missing value. For read-only commands. */
  samples?: boolean;
}

export interface Values {
  scope: Scope;
  /** Variables whose value is secret, or was computed from one that is. */
  secrets: ReadonlySet<string>;
  /** Declared secrets that nobody gave in this run. An earlier run may have had another value. */
  unsetSecrets: readonly string[];
  /** Variables whose value is a sample, or was computed from one. */
  sampled: ReadonlySet<string>;
  /** Variables that got a sample because nobody gave a value. */
  unset: readonly string[];
  /** What each `detect` found, unless the variable was given. */
  detections: ReadonlyMap<string, Detection>;
  /** Variables whose value depends on a detection. */
  detected: ReadonlySet<string>;
  /** The answers to save. `now` is among them only once a template has read it, so take them from the `Composition`. */
  answers(): NamedValues;
}

/** What to ask a person. Thrown, like a `Need`, because it can arise in the middle of another variable's Liquid. */
class OpenQuestion {
  constructor(
    readonly name: string,
    readonly prompt: { message: string; default?: string; choices?: readonly string[]; secret: boolean },
    readonly hasDefault: boolean,
  ) {}
}

const UNDECLARED = declarationOf(mapOf([]));

/**
 * Resolves every variable, and never prompts. Each is a getter of the scope, which gives the order of dependencies.
 *
 * Say `image` has the default `{{ name }}:latest`, and `name` is given as `api`. Rendering that default reads `name`,
 * which is resolved on the spot, so `image` is `api:latest`. If `name` is a secret, `image` becomes one too.
 */
export function resolveValues(graph: Graph, inputs: ValueInputs = {}, onError: OnError = raise): Values {
  return new Resolver(graph, inputs, onError, () => false).resolve();
}

/** `values` with some replaced. Variables that were computed from those keep their values. */
export function overriding(values: Values, names: Iterable<string>, change: (value: unknown) => unknown): Values {
  const properties = Object.getOwnPropertyDescriptors(values.scope);
  for (const name of names) properties[name] = { enumerable: true, value: change(values.scope[name]) };
  return { ...values, scope: Object.defineProperties({}, properties) };
}

/** The first question that has no answer yet, apart from those in `skipped`. */
export function nextQuestion(graph: Graph, inputs: ValueInputs, skipped: ReadonlySet<string>) {
  try {
    new Resolver(graph, inputs, raise, (name) => !skipped.has(name)).resolve(true);
    return undefined;
  } catch (thrown) {
    if (thrown instanceof OpenQuestion) return thrown;
    throw thrown;
  }
}

class Resolver {
  readonly #scope: Scope = {};
  readonly #results = new Map<string, unknown>();
  readonly #secrets = new Set<string>();
  readonly #sampled = new Set<string>();
  readonly #detections = new Map<string, Detection>();
  readonly #detected = new Set<string>();
  readonly #unset: string[] = [];
  readonly #trail: string[] = [];
  readonly #answers: Map<string, DataNode>;

  constructor(
    private readonly graph: Graph,
    private readonly inputs: ValueInputs,
    private readonly onError: OnError,
    private readonly mayAsk: (name: string) => boolean,
  ) {
    const isKept = ([name, node]: [string, DataNode]) => {
      const { isSecret, isComputed } = this.#declaration(name);
      return !isSecret && !isComputed && !isNull(node);
    };
    this.#answers = new Map([...(inputs.saved ?? []), ...(inputs.explicit ?? [])].filter(isKept));
  }

  /** With `stopAtError`, a person is not asked further questions in a run that is bound to fail. */
  resolve(stopAtError = false): Values {
    const { saved, explicit, fixed, builtins = {}, now } = this.inputs;
    const define = (name: string, get: () => unknown) =>
      Object.defineProperty(this.#scope, name, { enumerable: true, configurable: true, get });
    if (now) {
      define("now", () => {
        if (!this.#answers.has("now")) this.#answers.set("now", fromPlain(now.toISOString()));
        return now.toISOString();
      });
    }
    // Facts come from a catalog or a repo's config, which a template by itself does not have.
    if (this.inputs.samples && !Object.hasOwn(builtins, "facts") && !this.graph.variables.has("facts")) {
      define("facts", () => sampleMap("facts"));
      this.#sampled.add("facts");
    }
    const present = [saved, explicit, fixed].flatMap((each) => [...(each ?? [])].filter(([, node]) => !isNull(node)));
    const given = present.map(([name]) => name);
    const undeclared = given.filter((name) => !Object.hasOwn(builtins, name));
    for (const name of Object.keys(builtins)) define(name, () => builtins[name]);
    const names = new Set([...this.graph.variables.keys(), ...undeclared]);
    for (const name of names) define(name, () => this.#valueOf(name));

    const rules = [...names].flatMap((name) => {
      const { detect } = this.#declaration(name);
      return detect && "files" in detect && !given.includes(name) ? detect : [];
    });
    if (rules.length > 0) this.inputs.detector?.prepare(rules);

    if (stopAtError) for (const name of names) this.#valueOf(name);
    else gather(names, (name) => this.#valueOf(name));
    return {
      scope: this.#scope,
      secrets: this.#secrets,
      unsetSecrets: [...names].filter((name) => this.#declaration(name).isSecret && !given.includes(name)),
      sampled: this.#sampled,
      unset: this.#unset,
      detections: this.#detections,
      detected: this.#detected,
      answers: () => new Map([...this.#answers].map(([name, node]) => [name, fromPlain(spelt(node), node.at)])),
    };
  }

  #declaration(name: string): Declaration {
    const node = this.graph.variables.get(name);
    return node ? declarationOf(node) : UNDECLARED;
  }

  #valueOf(name: string): unknown {
    const result = remember(this.#results, name, () => {
      const declaration = this.#declaration(name);
      if (this.#trail.includes(name)) {
        const message = `Variables form a cycle: ${[...this.#trail.slice(this.#trail.indexOf(name)), name].join(" → ")}.`;
        throw new ReconcileError("variable", { ...declaration.at, message, hint: "Give one of them a plain default." });
      }
      this.#trail.push(name);
      try {
        const value = attempt(() => this.#evaluate(name, declaration));
        if (!(value instanceof ReconcileError) || this.onError === raise) return value;
        if (!this.#sampled.has(name)) this.onError(value);
        return this.#sample(name, declaration);
      } finally {
        this.#trail.pop();
      }
    });
    if (result instanceof ReconcileError) throw result;
    return result;
  }

  #evaluate(name: string, declaration: Declaration): unknown {
    if (declaration.detect instanceof ReconcileError) throw declaration.detect;
    const applies = declaration.when?.(this.#scope);
    if (applies?.reads.some((read) => this.#detected.has(read))) this.#detected.add(name);
    if (applies && !resultOf(applies)) return undefined;
    const node = this.#explicitValue(name, declaration) ?? this.#detectedFor(name, declaration);
    if (!node) {
      if (!this.inputs.samples || declaration.isComputed) throw missingValue(name, declaration);
      this.#unset.push(name);
      return this.#sample(name, declaration);
    }

    if (declaration.isSecret && (node.kind !== "scalar" || node.text !== "")) this.#secrets.add(name);
    // A sample proves nothing about what `choices` or `validate` will say of the real value.
    const rules = this.#sampled.has(name) ? { ...UNDECLARED, type: declaration.type } : declaration;
    const value = accept(name, rules, node, this.#scope, this.#secrets.has(name));
    // An answer is saved as its converted value, so that it reads back the same. JSON or YAML text is parsed again.
    if (this.#answers.get(name) === node) {
      const isData = declaration.type === "json" || declaration.type === "yaml";
      const isText = isData && (value === null || typeof value === "string");
      this.#answers.set(name, fromPlain(isText ? JSON.stringify(value) : value, node.at));
    }
    return value;
  }

  #explicitValue(name: string, { isComputed }: Declaration): DataNode | undefined {
    const { saved, explicit, fixed } = this.inputs;
    const [strong, ...weak] = [fixed, explicit, saved].map((source) => source?.get(name));
    if (!isComputed) return [strong, ...weak].find((node) => !isNull(node));
    if (strong && !isNull(strong)) throw computedError(name, strong);
    return undefined;
  }

  /** The value that is detected in the repo, or else the default. A person is asked only if nothing was detected. */
  #detectedFor(name: string, declaration: Declaration): DataNode | undefined {
    const { detect: rule, type } = declaration;
    const { detector, samples } = this.inputs;
    if (!rule || rule instanceof ReconcileError) return this.#defaultFor(name, declaration);
    const no = type === "boolean" ? fromPlain(false, rule.at) : undefined;
    if (!detector) return this.#defaultFor(name, declaration) ?? (samples ? undefined : no);
    const detection = detector.detect(rule);
    this.#detections.set(name, detection);
    this.#detected.add(name);
    const { value } = detection;
    if (!value) return this.#defaultFor(name, declaration, declaration.default ? undefined : no);
    if (!no) return value;
    // For a boolean, a key that exists means true, unless its value is false.
    const isFalse = value.kind === "scalar" && /^false$/i.test(value.text);
    return !isFalse ? fromPlain(true, value.at) : rule.pointer ? no : this.#defaultFor(name, declaration, no);
  }

  #defaultFor(name: string, declaration: Declaration, instead?: DataNode): DataNode | undefined {
    const outcome = instead ? { result: instead, reads: [] } : declaration.default?.(this.#scope);
    for (const marks of [this.#secrets, this.#sampled, this.#detected]) {
      if (outcome?.reads.some((read) => marks.has(read))) marks.add(name);
    }
    const node = outcome && resultOf(outcome);
    if (!declaration.prompt || declaration.isComputed || !this.mayAsk(name)) return node;

    // A default that holds a secret is not shown, and so cannot come back as an answer to be saved.
    const secret = declaration.isSecret || this.#secrets.has(name);
    const isBoolean = declaration.type === "boolean";
    throw new OpenQuestion(
      name,
      {
        message: resultOf(declaration.prompt(this.#scope)),
        default: node && !secret ? (node.kind === "scalar" ? node.text : asText(toPlain(node))) : undefined,
        choices: choicesOf(name, declaration, this.#scope) ?? (isBoolean ? ["true", "false"] : undefined),
        secret,
      },
      node !== undefined,
    );
  }

  #sample(name: string, declaration: Declaration): unknown {
    this.#sampled.add(name);
    if (declaration.isSecret) this.#secrets.add(name);
    const [first] = orNothing(() => choicesOf(name, declaration, this.#scope)) ?? [];
    if (first === undefined) return sampleOf(name, declaration.type);
    return declaration.type === "string" ? first : fromText(first).value;
  }
}

export function computedError(name: string, node: DataNode): ReconcileError {
  const message = `"${name}" is computed, so it cannot be given.`;
  return new ReconcileError("variable", { ...node.at, message, hint: "Give the variables that it is computed from." });
}

function missingValue(name: string, { at, isSecret, isComputed }: Declaration): ReconcileError {
  const hint = isComputed
    ? "A computed variable needs a default to compute."
    : isSecret
      ? `A secret is never saved: give it on each run, in TREELAY_VAR_${name}.`
      : `Give one with --set ${name}=VALUE or under "values" in the catalog, or declare a default.`;
  return new ReconcileError("variable", { ...at, message: `"${name}" has no value.`, hint });
}
