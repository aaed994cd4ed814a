import { posix } from "node:path";
import { type Context, type Emitter, type FilterImplOptions, type FS, Liquid, toValue } from "liquidjs";
import { checkSize, tooLarge } from "../../data/limits.js";
import type { ErrorCode, Position } from "../../errors.js";
import { fileIn, type LayerDirectory } from "../../layer-directory.js";
import { memoize, remember } from "../../memo.js";
import { resolveInside } from "../../paths.js";
import { isTree, textOf } from "../../tree.js";
import { refuseForeignSyntax } from "./foreign-syntax.js";

export const MAX_SECONDS = 2;
/** The limit on the output plus the characters and list items that are created while rendering. */
export const MAX_CHARACTERS = 8_000_000;

// Unicode sets this noncharacter aside for a program's own use. It stands for a brace that Liquid must not see.
export const HIDDEN_BRACE = "\ufdd0";
/** The opening of a GitHub expression with its quoted strings, or of a shell variable around Liquid: `${{{ name }}}`. */
const FOREIGN_EXPRESSION = /\$\{(?=\{\{)|\$\{\{(?:'[^'\n]*'|[^'{}]+)*/g;
export const hideForeign = (text: string) =>
  text.replace(FOREIGN_EXPRESSION, (found) => found.replaceAll("{", HIDDEN_BRACE));

const MAX_MEGABYTES = 16;
const MAX_TAGS = 100_000;

/** Checks a template's text, and hides the braces that are not Liquid. Liquid's own limits apply only after parsing. */
export function sourceFor(text: string, at: Position): string {
  checkSize(text, MAX_MEGABYTES, at);
  if (text.length > MAX_TAGS && text.split(/\{[{%]/, MAX_TAGS + 2).length > MAX_TAGS + 1)
    throw tooLarge(`${MAX_TAGS} Liquid tags`, at);
  const source = hideForeign(text);
  refuseForeignSyntax(source, at);
  return source;
}

/** A fault that we raise from inside Liquid, which adds the position. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly hint: string,
    readonly code: ErrorCode = "layer",
  ) {
    super(message);
  }
}

/** The path of each included text. Most of Liquid's tokens know their text, but not its file. */
export const included = new WeakMap<LayerDirectory, Map<string, string>>();

function layerFiles(dir: LayerDirectory | undefined): FS {
  const readFileSync = (path: string) => {
    const node = dir && resolveInside(dir.tree, path, {}).node;
    if (!node || isTree(node)) {
      throw new Refusal(`The layer has no file "${path}".`, "A template includes files of its own layer only.");
    }
    const text = sourceFor(textOf(node), { file: fileIn(dir, path) });
    remember(included, dir, () => new Map()).set(text, path);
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

/** Liquid's memory limit leaves out what is printed or captured, so each buffer is charged to it here. */
function meterOutput({ renderer }: Liquid): void {
  const render = renderer.renderTemplates.bind(renderer);
  const bufferFor = ({ memoryLimit }: Context): Emitter => ({
    buffer: "",
    write(output) {
      const value: unknown = toValue(output);
      if (Array.isArray(value)) return value.forEach(this.write, this);
      const text = String(value ?? "");
      if (typeof value === "object" && text === "[object Object]") {
        throw new Refusal("A map cannot be printed as it is.", 'Name one of its keys, or add "| json".');
      }
      memoryLimit.use(text.length);
      this.buffer += text;
    },
  });
  renderer.renderTemplates = (templates, context, emitter) => render(templates, context, emitter ?? bufferFor(context));
}

/** A Liquid that reads no file but those of `dir`, and whose output depends on its variables alone. */
export const engineFor = memoize((dir: LayerDirectory | undefined): Liquid => {
  const engine = new Liquid({
    strictVariables: true,
    strictFilters: true,
    lenientIf: true,
    ownPropertyOnly: true,
    renderLimit: MAX_SECONDS * 1000,
    memoryLimit: MAX_CHARACTERS,
    fs: layerFiles(dir),
    cache: true,
    timezoneOffset: 0,
    locale: "en-US",
  });
  makeStable(engine);
  meterOutput(engine);
  return engine;
});
