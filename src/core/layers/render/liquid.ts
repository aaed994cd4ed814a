import {
  Context,
  type Liquid,
  LiquidError,
  Parser,
  type RenderOptions,
  type Template,
  Tokenizer,
  toValueSync,
} from "liquidjs";
import { isRecord } from "../../collections.js";
import { type Position, type Problem, ReconcileError } from "../../errors.js";
import { fileIn, type LayerDirectory } from "../../layer-directory.js";
import { memoize } from "../../memo.js";
import { suggest } from "../../suggest.js";
import { refuseForeignSyntax } from "./foreign-syntax.js";
import { memoiseByReads, resultOf, type Scope } from "./memoise-by-reads.js";
import { piecesOf } from "./pieces.js";
import {
  engineFor,
  HIDDEN_BRACE,
  hideForeign,
  included,
  MAX_CHARACTERS,
  MAX_SECONDS,
  Refusal,
  sourceFor,
} from "./sandbox.js";

export interface LiquidOptions {
  /** The layer whose files the template may include. */
  dir?: LayerDirectory;
  /** The template's own path in that layer, for includes that start with `./`. */
  path?: string;
  isCondition?: boolean;
}

/** A use of a variable. `segments` is its name and the members that are read; a computed member is not a string. */
export interface Use {
  name: string;
  segments: readonly unknown[];
  at: Position;
}

export function undefinedVariable(name: string, scope: Scope): Required<Pick<Problem, "message" | "hint">> {
  const names = Object.keys(scope);
  const near = names.length > 0 ? suggest(name, names) : "";
  const hint = near.startsWith("Did you mean") ? near : 'Declare it under "variables" in the manifest.';
  return { message: `Undefined variable "${name}".`, hint };
}

/** Throws for an undeclared name, which Liquid would let a condition test in silence. */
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

/** As `engine.parse`, which takes its tokens with `shift` and so needs quadratic time for a large template. */
function parse(engine: Liquid, text: string, path: string | undefined): Template[] {
  const tokens = new Tokenizer(text, engine.options.operators, path).readTopLevelTokens(engine.options).reverse();
  return new Parser(engine).parseTokens(Object.assign(tokens, { shift: tokens.pop }));
}

function run(liquid: Liquid, parsed: Template[], scope: Scope, settings: RenderOptions): string {
  const all = { sync: true, globals: strictScope(scope), ...settings };
  const context = isolateItems(new Context(Object.create(null), liquid.options, all, { liquid }));
  return toValueSync(liquid.renderer.renderTemplates(parsed, context));
}

/** The longest template that is rendered in pieces. */
const MAX_LENGTH = 32_000;

/** The files of a layer use the same few outputs and conditions over and over, so each is parsed and rendered once. */
const pieceRenderer = memoize((engine: Liquid, piece: string) => {
  refuseForeignSyntax(piece, {});
  const parsed = parse(engine, piece, undefined);
  // Each piece gets only its share of the limit, so no template passes in pieces that would fail whole.
  const memoryLimit = (MAX_CHARACTERS * piece.length) / MAX_LENGTH;
  return memoiseByReads((scope) => run(engine, parsed, scope, { memoryLimit }));
});

export class LiquidTemplate {
  readonly #engine: Liquid;
  readonly #pieces: string[] | undefined;
  #whole: Template[] | undefined;

  constructor(
    private readonly text: string,
    private readonly at: Position,
    private readonly options: LiquidOptions,
  ) {
    this.#engine = engineFor(options.dir);
    this.#pieces = options.isCondition || text.length > MAX_LENGTH ? undefined : piecesOf(hideForeign(text));
  }

  render(scope: Scope): string {
    return (this.#renderPieces(scope) ?? this.#renderWhole(scope)).replaceAll(HIDDEN_BRACE, "{");
  }

  #renderPieces(scope: Scope): string | undefined {
    try {
      return this.#pieces
        ?.map((piece, index) => (index % 2 === 0 ? piece : resultOf(pieceRenderer(this.#engine, piece)(scope))))
        .join("");
    } catch {
      // Unless the text was split wrongly, rendering it whole throws the same error, and with the right line.
      return undefined;
    }
  }

  #renderWhole(scope: Scope): string {
    const parsed = this.#parsed();
    return this.#guard(scope, () => run(this.#engine, parsed, scope, { strictVariables: !this.options.isCondition }));
  }

  #parsed(): Template[] {
    this.#whole ??= this.#guard({}, () => parse(this.#engine, sourceFor(this.text, this.at), this.options.path));
    return this.#whole;
  }

  /** Each use of a variable that the template does not set itself, in branches that do not run too. */
  variables(): Use[] {
    const { globals, locals } = this.#guard({}, () => this.#engine.analyzeSync(this.#parsed(), { partials: false }));
    return Object.entries(globals)
      .filter(([name]) => !Object.hasOwn(locals, name))
      .flatMap(([name, uses]) =>
        uses.map(({ location, segments }) => ({ name, segments, at: this.#position(location.row) })),
      );
  }

  #position(row: number, path?: string): Position {
    const { dir, path: own } = this.options;
    if (!dir || !path || path === own) return { ...this.at, line: (this.at.line ?? 1) + row - 1 };
    return { file: fileIn(dir, path), line: row, via: this.at.file ? [this.at.file] : [] };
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
      const { token } = error;
      const { dir } = this.options;
      const row = token.getPosition()[0] ?? 1;
      const at = this.#position(row, dir && included.get(dir)?.get(token.input));
      if (cause instanceof RangeError || / limit exceeded$/.test(cause.message)) throw tooMuch(at);
      if (cause instanceof ReconcileError) throw cause.amend(({ file }) => (file ? {} : at));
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
  if (path.length > 0 && isRecord(owner)) {
    return { message: `Undefined variable "${name}".`, hint: suggest(member, Object.keys(owner)) };
  }
  return { message: `"${name}" has no value here.`, hint: `Use it inside {% if ${name} %}, or add "| default: …".` };
}
