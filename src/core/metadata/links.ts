import { Tokenizer } from "htmlparser2";
import { parse, postprocess, preprocess } from "micromark";
import { squeeze } from "../text.js";

/** Where a text holds an address, and whether it is shown as an image or followed as a link. */
interface Reference {
  start: number;
  end: number;
  isImage: boolean;
  isHtml: boolean;
}

/** An address with a scheme or a host, or an anchor in the same page. */
const NEEDS_NO_BASE = /^([a-z][a-z\d+.-]*:|\/\/|#|$)/i;
const MARKDOWN_ESCAPE = /\\([!-/:-@[-`{-~])/g;
/** Characters that an address may hold, but that end one in a link, an attribute or a table cell. */
const DELIMITERS = /[()'|]/g;

/** `markdown` with each relative address replaced by what `resolve` makes of it. All else stays as it is. */
export function rewriteLinks(markdown: string, resolve: (address: string, isImage: boolean) => string | undefined) {
  let result = "";
  let done = 0;
  for (const { start, end, isImage, isHtml } of referencesIn(markdown).sort((a, b) => a.start - b.start)) {
    const written = markdown.slice(start, end).trim();
    const address = isHtml ? written : written.replace(MARKDOWN_ESCAPE, "$1");
    const absolute = NEEDS_NO_BASE.test(address) ? undefined : resolve(address, isImage);
    if (absolute === undefined) continue;
    result += markdown.slice(done, start) + absolute.replace(DELIMITERS, (c) => `%${c.charCodeAt(0).toString(16)}`);
    done = end;
  }
  return result + markdown.slice(done);
}

function referencesIn(markdown: string): Reference[] {
  const chunks = preprocess()(markdown, undefined, true);
  const events = postprocess(parse().document().write(chunks));
  const inline: Reference[] = [];
  const definitions: Array<{ label: string; start: number; end: number }> = [];
  const imageLabels = new Set<string>();
  const open: Array<{ isImage: boolean; label?: string }> = [];
  let defined = "";
  // The HTML alone, with blanks for the rest, so that its offsets are those of the whole text.
  let html = "";

  for (const [step, { type, start: from, end: to }] of events) {
    const [start, end] = [from.offset, to.offset];
    const label = () => squeeze(markdown.slice(start, end)).toUpperCase();
    const link = open.at(-1);
    if (step === "exit") {
      if (type !== "link" && type !== "image") continue;
      if (link?.isImage && link.label) imageLabels.add(link.label);
      open.pop();
    } else if (type === "link" || type === "image") open.push({ isImage: type === "image" });
    else if (link && (type === "labelText" || type === "referenceString")) link.label = label();
    else if (link && type === "resourceDestinationString") {
      link.label = undefined;
      inline.push({ start, end, isImage: link.isImage, isHtml: false });
    } else if (type === "definitionLabelString") defined = label();
    // CommonMark takes a one-word footnote for a definition.
    else if (type === "definitionDestinationString" && !defined.startsWith("^")) {
      definitions.push({ label: defined, start, end });
    } else if (type === "htmlFlowData" || type === "htmlTextData")
      html = html.padEnd(start) + markdown.slice(start, end);
  }
  const referred = definitions.map(({ label, ...at }) => ({ ...at, isImage: imageLabels.has(label), isHtml: false }));
  return [...inline, ...referred, ...attributesIn(html)];
}

function attributesIn(html: string): Reference[] {
  const found: Reference[] = [];
  let name = "";
  const ignore = () => {};
  const tokenizer = new Tokenizer(
    { decodeEntities: false },
    {
      onattribname(start, end) {
        name = html.slice(start, end).toLowerCase();
      },
      onattribdata(start, end) {
        const isImage = name !== "href";
        if (["href", "src", "poster"].includes(name)) found.push({ start, end, isImage, isHtml: true });
        if (name !== "srcset") return;
        // Each candidate is an address, then a size or a comma.
        for (const { 1: address = "", index } of html.slice(start, end).matchAll(/([^\s,]\S*[^\s,])(?:\s[^,]*)?/g)) {
          found.push({ start: start + index, end: start + index + address.length, isImage, isHtml: true });
        }
      },
      onattribentity: ignore,
      onattribend: ignore,
      oncdata: ignore,
      onclosetag: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onopentagend: ignore,
      onopentagname: ignore,
      onprocessinginstruction: ignore,
      onselfclosingtag: ignore,
      ontext: ignore,
      ontextentity: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return found;
}
