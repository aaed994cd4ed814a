import { posix } from "node:path";
import { Context, type FilterImplOptions, type FS, Liquid, LiquidError, type Template, toValue } from "liquidjs";
import { type ErrorCode, type Position, type Problem, ReconcileError } from "../errors.js";
import { once, remember } from "../memo.js";
import { resolveInside } from "../paths.js";
import { fileIn, type Place } from "../place.js";
import { suggest } from "../suggest.js";
import { isTree, textOf } from "../tree.js";
import type { Scope } from "./reads.js";

const MAX_SECONDS = 2;
/** Bounds the output, and also the characters and list items that filters and ranges make on the way. */
const MAX_CHARACTERS = 16_000_000;

export interface TemplateOptions {
  /** The layer whose files the template may include. */
  place?: Place;
  /** The template's own path in that layer, for includes that start with `./`. */
  path?: string;
  isCondition?: boolean;
}

// Unicode sets this noncharacter aside for a program's own use. It stands for a brace that Liquid must not see.
const HIDDEN_BRACE = "\ufdd0";
/** The opening of a GitHub expression with its quoted strings, or of a shell variable around Liquid: `${{{ name }}}`. */
const FOREIGN_EXPRESSION = /\$\{(?=\{\{)|\$\{\{(?:'[^'\n]*'|[^'{}]+)*/g;
const hideForeign = (text: string) => text.replace(FOREIGN_EXPRESSION, (found) => found.replaceAll("{", HIDDEN_BRACE));

/** A fault that we raise from inside Liquid, which adds the position. */
class Refusal extends Error {
  constructor(
    message: string,
    readonly hint: string,
    readonly code: ErrorCode = "layer",
  ) {
    super(message);
  }
}

/** The path of each included text. Most of Liquid's tokens know their text, but not its file. */
const included = new WeakMap<Place, Map<string, string>>();

function layerFiles(place: Place | undefined): FS {
  const readFileSync = (path: string) => {
    const node = place && resolveInside(place.tree, path, {}).node;
    if (!node || isTree(node)) {
      throw new Refusal(`The layer has no file "${path}".`, "A template includes files of its own layer only.");
    }
    const text = hideForeign(textOf(node));
    remember(included, place, () => new Map()).set(text, path);
    return text;
  };
  return {
    sep: "/",
    dirname: posix.dirname,
    resolve: (directory, file) => (posix.isAbsolute(file) ? file : posix.join(directory, file)),
    existsSync: () => true,
    exists: async () => true,
    readFileSync,
    readFile: async (path) => readFileSync(path),
  };
}

const DATE_FILTERS = ["date", "date_to_xmlschema", "date_to_rfc822", "date_to_string", "date_to_long_string"];
type Filter = Extract<FilterImplOptions, (...args: never) => unknown>;

/** Takes out the clock, the machine's time zone and chance, so that a second run gives the same output. */
function makeStable(engine: Liquid): void {
  for (const name of DATE_FILTERS) {
    const format = engine.filters[name] as Filter;
    engine.registerFilter(name, function (value: unknown, ...args: unknown[]) {
      const moment = value === "now" || value === "today" ? this.context.getSync(["now"]) : value;
      const isLocal = typeof moment === "string" && !/^\d+$|(z|utc|gmt|[+-]\d\d:?\d\d)$/i.test(moment);
      const inUtc = isLocal && `${moment}${/\dT\d/.test(moment) ? "" : " "}Z`;
      return format.call(this, inUtc && !Number.isNaN(Date.parse(inUtc)) ? inUtc : moment, ...args);
    });
  }
  engine.registerFilter("sample", () => {
    throw new Refusal('The filter "sample" would give another result on each run.', "Use a variable for the choice.");
  });
}

/** Escapes nothing. It only stops a map from being printed as "[object Object]". */
function printable(value: unknown): string {
  if (typeof value === "object" && String(toValue(value)).includes("[object Object]")) {
    throw new Refusal("A map cannot be printed as it is.", 'Name one of its keys, or add "| json".');
  }
  return value as string;
}

function createEngine(place?: Place): Liquid {
  const engine = new Liquid({
    strictVariables: true,
    strictFilters: true,
    lenientIf: true,
    ownPropertyOnly: true,
    renderLimit: MAX_SECONDS * 1000,
    memoryLimit: MAX_CHARACTERS,
    fs: layerFiles(place),
    cache: true,
    outputEscape: printable,
    timezoneOffset: 0,
    locale: "en-US",
  });
  makeStable(engine);
  return engine;
}

const engines = new WeakMap<Place, Liquid>();
const engineWithoutFiles = once(createEngine);

export function undefinedVariable(name: string, scope: Scope): Required<Pick<Problem, "message" | "hint">> {
  const names = Object.keys(scope);
  const near = names.length > 0 ? suggest(name, names) : "";
  const hint = near.startsWith("Did you mean") ? near : 'Declare it under "variables" in the manifest.';
  return { message: `Undefined variable "${name}".`, hint };
}

/** Liquid lets a condition test any name. A name that nobody declared is a misspelling there too. */
function strictScope(scope: Scope): Scope {
  return new Proxy(scope, {
    getOwnPropertyDescriptor(target, name) {
      const descriptor = Reflect.getOwnPropertyDescriptor(target, name);
      if (descriptor) return descriptor;
      const { message, hint } = undefinedVariable(String(name), target);
      throw new Refusal(message, hint, "variable");
    },
  });
}

/** A filter such as `where` looks keys up in a context made of each item. A key that an item lacks is just absent. */
function isolateItems(context: Context): Context {
  const spawn = context.spawn.bind(context);
  context.spawn = (item) =>
    item === undefined ? isolateItems(spawn()) : Object.assign(spawn(item), { globals: {}, strictVariables: false });
  return context;
}

export class LiquidTemplate {
  readonly #engine: Liquid;
  readonly #parsed: Template[];

  constructor(
    text: string,
    private readonly at: Position,
    private readonly options: TemplateOptions,
  ) {
    const { place, path } = options;
    this.#engine = place ? remember(engines, place, () => createEngine(place)) : engineWithoutFiles();
    this.#parsed = this.#guard({}, () => this.#engine.parse(hideForeign(text), path));
  }

  render(scope: Scope): string {
    const liquid = this.#engine;
    const settings = { sync: true, globals: strictScope(scope), strictVariables: !this.options.isCondition };
    return this.#guard(scope, () => {
      const text: string = liquid.renderSync(
        this.#parsed,
        isolateItems(new Context(Object.create(null), liquid.options, settings, { liquid })),
      );
      if (text.length > MAX_CHARACTERS) throw new RangeError();
      return text.replaceAll(HIDDEN_BRACE, "{");
    });
  }

  /** Each use of a variable that the template does not set itself, in branches that do not run too. */
  variables(): Array<{ name: string; at: Position }> {
    const { globals, locals } = this.#guard({}, () => this.#engine.analyzeSync(this.#parsed, { partials: false }));
    return Object.entries(globals)
      .filter(([name]) => !Object.hasOwn(locals, name))
      .flatMap(([name, uses]) => uses.map(({ location }) => ({ name, at: this.#position(location.row) })));
  }

  #position(row: number, path?: string): Position {
    const { place, path: own } = this.options;
    if (!place || !path || path === own) return { ...this.at, line: (this.at.line ?? 1) + row - 1 };
    return { file: fileIn(place, path), line: row, via: this.at.file ? [this.at.file] : [] };
  }

  #guard<T>(scope: Scope, work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (error instanceof RangeError) throw tooMuch(this.at);
      if (!LiquidError.is(error)) throw error;
      const cause: unknown = error.originalError ?? error;
      // What a getter of the scope throws, such as a Need, is not Liquid's to report.
      if (!(cause instanceof Error)) throw cause;
      const at = this.#position(
        error.token.getPosition()[0] ?? 1,
        this.options.place && included.get(this.options.place)?.get(error.token.input),
      );
      if (cause instanceof RangeError || / limit exceeded$/.test(cause.message)) throw tooMuch(at);
      if (cause instanceof ReconcileError) {
        throw new ReconcileError(
          cause.code,
          cause.problems.map((problem) => (problem.file ? problem : { ...problem, ...at })),
        );
      }
      const code = cause instanceof Refusal ? cause.code : "layer";
      throw new ReconcileError(code, { ...at, ...describe(cause, scope) }, { cause: error });
    }
  }
}

function tooMuch(at: Position): ReconcileError {
  return new ReconcileError("limit", {
    ...at,
    message: `Rendering stopped at the limit of ${MAX_SECONDS} s or ${MAX_CHARACTERS / 1e6} million characters.`,
    hint: "Look for a very long loop, or for a file that includes itself.",
  });
}

function describe(cause: Error & { variableName?: string }, scope: Scope): Problem {
  if (cause instanceof Refusal) return { message: cause.message, hint: cause.hint };
  if (cause.variableName === undefined) {
    const text = cause.message.replace(/(, file:.*)?, line:\d+, col:\d+$/, "").replaceAll(HIDDEN_BRACE, "{");
    return { message: `Bad Liquid: ${text}.`, hint: "Fix it, or put braces that are not Liquid inside {% raw %}." };
  }
  const name = cause.variableName;
  const path = name.split(".");
  const member = path.pop() as string;
  const owner = path.reduce<unknown>(
    (value, key) => (Object.hasOwn(value ?? {}, key) ? (value as Scope)[key] : undefined),
    scope,
  );
  if (path.length > 0 && owner && typeof owner === "object" && !Array.isArray(owner)) {
    return { message: `Undefined variable "${name}".`, hint: suggest(member, Object.keys(owner)) };
  }
  return { message: `"${name}" has no value here.`, hint: `Use it inside {% if ${name} %}, or add "| default: …".` };
}
