import { type Position, type Problem, ReconcileError } from "../../errors.js";

const RAW = "If the braces are for that tool, put them inside {% raw %} and {% endraw %}.";
const jinja = (what: string, fix: string) => ({ message: `${what} is Jinja, and templates are Liquid.`, hint: fix });

/** Each is tried on the text of one tag, with its strings emptied. */
const SIGNS: Array<[RegExp, Problem]> = [
  [
    /^\{\{-?\s*(\.([A-Za-z_]|\s|-?\}\})|\$\w*[.\s]|\/\*|(range|with|if|define|template|include|printf)\s+[.$"])/,
    {
      message: "This is Go template syntax, and templates are Liquid.",
      hint: `Write a variable as {{ name }}. ${RAW}`,
    },
  ],
  [
    /^\{\{~?[#/>^]/,
    { message: "This is Handlebars or Mustache, and templates are Liquid.", hint: `Use {% if %}. ${RAW}` },
  ],
  [/^\{\{-?\s*cookiecutter\./, jinja('"cookiecutter.name"', "Declare the variable, and write {{ name }}.")],
  [/^\{%-?\s*elif\b/, jinja('"elif"', 'Write "elsif".')],
  [/^\{%-?\s*set\s/, jinja('"set"', 'Write "assign", or "capture" for a block.')],
  [
    /^\{%-?\s*(macro|extends|import|from|call|filter|with)\s/,
    jinja("This tag", "Put shared text in a file, and {% include %} it."),
  ],
  [
    /^\{%-?\s*(if|elsif|unless)\s.*\S\s+in[\s[(]/s,
    jinja('"in"', 'Write `list contains x`, or `x == "a" or x == "b"`.'),
  ],
  [/^\{%-?\s*(if|elsif|unless)\s.*\S\s+is\s+\w/s, jinja('"is"', "Write {% if x %}, {% unless x %} or `x == nil`.")],
  [/^\{\{-?[^|]*\S\s+if\s+\S/, jinja('"a if b else c"', "Write {% if b %}a{% else %}c{% endif %}.")],
  [/^\{\{[^|]*\S\s+~\s+\S/, jinja('"~"', 'Write "a | append: b".')],
  [/^\{\{.*\|\s*\w+\(/s, jinja("A filter with parentheses", 'Write its arguments after a colon: "x | default: y".')],
  [/^\{[{%].*\w\.\w+\(/s, jinja("A method call", 'Use a filter, such as "x | downcase".')],
  [
    /^\{\{.*\|\s*(lower|upper|trim|length|tojson|to_json)\b/s,
    jinja("This filter", "Liquid has downcase, upcase, strip, size and json."),
  ],
];

/** The tags of a template, apart from those in `raw` and `comment`. */
const TAGS =
  /\{%-?\s*(raw|comment)\s*-?%\}[\s\S]*?(?:\{%-?\s*end\1\s*-?%\}|$)|\{\{[\s\S]*?(?:\}\}|$)|\{%[\s\S]*?(?:%\}|$)/g;

/** Refuses a tag in another tool's syntax. Liquid would misread some of those in silence, as it does `{{ .name }}`. */
export function refuseForeignSyntax(text: string, at: Position): void {
  const seen = new Set<string>();
  for (const { 0: tag, 1: skipped, index } of text.matchAll(TAGS)) {
    if (skipped || seen.has(tag) || /^\{%-?\s*(#|liquid\b)/.test(tag)) continue;
    seen.add(tag);
    const code = tag.slice(0, 500).replace(/"[^"]*"?|'[^']*'?/g, '""');
    const problem = SIGNS.find(([sign]) => sign.test(code))?.[1];
    if (!problem) continue;
    const line = (at.line ?? 1) + text.slice(0, index).split("\n").length - 1;
    throw new ReconcileError("layer", { ...at, ...problem, line });
  }
}
