import { type Position, ReconcileError } from "../../errors.js";
import type { LayerDirectory } from "../../layer-directory.js";
import { once } from "../../memo.js";
import { type LiquidOptions, LiquidTemplate } from "./liquid.js";
import type { Scope } from "./memoise-by-reads.js";

export function hasLiquid(text: string): boolean {
  return /(?<!\$)\{\{|\{%/.test(text);
}

/** Parses once and renders for any number of scopes. `at` is where the text starts. */
export function compileTemplate(text: string, at: Position, options: LiquidOptions = {}): (scope: Scope) => string {
  if (!hasLiquid(text)) return () => text;
  const template = once(() => new LiquidTemplate(text, at, options));
  return (scope) => template().render(scope);
}

const FALSE = /^(|false|no|off|0|null|nil)$/i;

/** Compiles a `when`. A variable that has no value counts as false in it. */
export function compileCondition(text: string, at: Position, dir?: LayerDirectory): (scope: Scope) => boolean {
  if (!hasLiquid(text) && !FALSE.test(text) && !/^(true|yes|on|1)$/i.test(text)) {
    const message = `The condition "${text}" holds no Liquid, so it would always be true.`;
    throw new ReconcileError("layer", { ...at, message, hint: `Write "{{ ${text} }}".` });
  }
  const render = compileTemplate(text, at, { dir, isCondition: true });
  return (scope) => !FALSE.test(render(scope).trim());
}
