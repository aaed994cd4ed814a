import { Context, Liquid, LiquidError, type Template } from "liquidjs";
import { type Position, ReconcileError } from "../errors.js";
import { once } from "../memo.js";
import { Need } from "../need.js";
import { suggest } from "../suggest.js";

/** Variables by name. A getter may work its value out on demand. */
export type Scope = Record<string, unknown>;

const RENDER_MILLISECONDS = 2000;
const RENDER_BYTES = 64 * 1024 * 1024;

const engine = once(
  () =>
    new Liquid({
      strictVariables: true,
      strictFilters: true,
      ownPropertyOnly: true,
      renderLimit: RENDER_MILLISECONDS,
      memoryLimit: RENDER_BYTES,
      templates: {},
      timezoneOffset: 0,
      locale: "en-US",
    }),
);

export function hasLiquid(text: string): boolean {
  return text.includes("{{") || text.includes("{%");
}

/** Parses once and renders for any number of scopes. `at` is where the text starts. */
export function compileTemplate(text: string, at: Position): (scope: Scope) => string {
  if (!hasLiquid(text)) return () => text;
  // A private-use character hides the opening of `${{ … }}` from Liquid.
  const parsed = once((): Template[] => engine().parse(text.replaceAll("${{", "$\u{f0000}")));
  return (scope) => {
    try {
      const context = new Context(scope, engine().options, { sync: true }, { liquid: engine() });
      return (engine().renderSync(parsed(), context) as string).replaceAll("$\u{f0000}", "${{");
    } catch (error) {
      if (!LiquidError.is(error)) throw error;
      const cause: unknown = error.originalError;
      if (cause instanceof Need || cause instanceof ReconcileError) throw cause;
      const line = (at.line ?? 1) + (error.token.getPosition()[0] ?? 1) - 1;
      const undefinedName = (cause as { variableName?: string } | undefined)?.variableName;
      const problem = undefinedName
        ? { message: `Undefined variable "${undefinedName}".`, hint: suggest(undefinedName, Object.keys(scope)) }
        : { message: `${error.message.replace(/, line:\d+, col:\d+$/, "")}.`, hint: "Fix the Liquid there." };
      throw new ReconcileError("layer", { ...at, line, ...problem }, { cause: error });
    }
  };
}
