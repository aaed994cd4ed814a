import { orNothing } from "../errors.js";
import { compileTemplate } from "../layers/render/render.js";

// While a draft is made, a fact or variable is a placeholder between two noncharacters. JSON, YAML and TOML read that as
// text, and no repo's own text can be taken for one.
const PLACEHOLDER = /\ufde0([\w.]+)\ufde1/g;

export const placeholder = (name: string) => `\ufde0${name}\ufde1`;
export const hasPlaceholder = (text: string) => /[\ufdd0-\ufdef]/.test(text);
export const placeholdersIn = (text: string) => [...text.matchAll(PLACEHOLDER)].map(([, name = ""]) => name);

export function fillPlaceholders(text: string, valueFor: (name: string) => string): string {
  return text.replace(PLACEHOLDER, (_, name: string) => valueFor(name));
}

export const withLiquidOutputs = (text: string) => fillPlaceholders(text, (name) => `{{ ${name} }}`);

/** Ways to keep a line's own braces from being read as Liquid, the most readable first. */
const ESCAPES: ReadonlyArray<(line: string) => string> = [
  (line) => line,
  (line) => line.replace(/\$?\{[{%]([^\ufde0]*[}%]\})?/g, "{% raw %}$&{% endraw %}"),
  (line) => line.replace(/[${]/g, '{{ "$&" }}'),
];

/** Whether Liquid gives the text back, with nothing filled in but its placeholders. */
function rendersAs(liquid: string, text: string): boolean {
  const scope = Object.fromEntries(placeholdersIn(text).map((name) => [name, placeholder(name)]));
  const facts = { slug: placeholder("facts.slug"), org: { id: placeholder("facts.org.id") } };
  return orNothing(() => compileTemplate(liquid, {})({ ...scope, facts })) === text;
}

/** The template that renders to `text`, with its placeholders filled in. */
export function toLiquid(text: string): string {
  const strict = (line: string) => withLiquidOutputs(ESCAPES.at(-1)?.(line) ?? line);
  const readable = text.replace(/^.*[{\ufde0].*$/gm, (line) => {
    const forms = ESCAPES.map((protect) => withLiquidOutputs(protect(line)));
    return forms.find((form) => rendersAs(form, line)) ?? strict(line);
  });
  // A `${{` that one line leaves open can reach into the next.
  return rendersAs(readable, text) ? readable : strict(text);
}
