import { parseXml, XmlDeclaration, XmlElement, XmlError, type XmlNode, XmlText } from "@rgrove/parse-xml";
import { MAX_MERGED_DEPTH } from "../../data/limits.js";
import { squeeze } from "../../text.js";
import { commentOf, DECLARATION, type KeyedEntry, leafOf, type Reader, rootEntry, syntaxError } from "./entry.js";

const ATTRIBUTE = /(\s+)(([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*'))/y;

/** Attributes that say which one of its kind an element is. */
const NAMING = [
  "Include",
  "Update",
  "Remove",
  "Project",
  "Name",
  "key",
  "id",
  "name",
  "android:name",
  "pattern",
  "Id",
  "Path",
  "ref",
  "src",
];
const GROUPS = /^(Property|Item|Import|ItemDefinition)Group$/;
/** Maven's elements that are known by their text. */
const SET_MEMBERS = /^(module|subproject|include|exclude|goal)$/;
/** Their children are steps or branches, whose order is a program. */
const PROGRAMS = /^(Target|Choose|target|tasks)$/;

/** MSBuild sets one thing with `TargetFramework` and with `TargetFrameworks`. */
const PLURAL = /(?<=^(?:TargetFramework|RuntimeIdentifier))s$/;

const isClear = ({ name }: XmlElement) => name === "clear";
const elementsIn = (element: XmlElement) => element.children.filter((child) => child instanceof XmlElement);

/** What tells an element from its siblings of the same name, if anything does. */
function identityOf(element: XmlElement): { key: string; id: string } | undefined {
  const { name, attributes } = element;
  const naming = NAMING.find((each) => each in attributes);
  if (naming) return { key: attributes[naming] as string, id: `${naming}=${attributes[naming]?.toLowerCase()}` };
  const children = elementsIn(element);
  const field = (tag: string) => children.find((child) => child.name === tag)?.text.trim();
  if (children.length === 0 && SET_MEMBERS.test(name)) return { key: element.text.trim(), id: element.text.trim() };
  const artifact = name === "parent" ? undefined : field("artifactId");
  if (!artifact) return field("id") ? { key: field("id") as string, id: field("id") as string } : undefined;
  const group = field("groupId") ?? "org.apache.maven.plugins";
  return { key: artifact, id: [group, artifact, field("type") ?? "jar", field("classifier")].join(":") };
}

export const readXml: Reader = (text, file) => {
  function childrenOf(nodes: readonly XmlNode[], from: number, depth: number) {
    let end = from;
    const children = nodes.flatMap((node) => {
      if (node instanceof XmlText) return [];
      const before = text.slice(end, node.start);
      end = node.end;
      if (node instanceof XmlElement) return entryOf(node, before, depth);
      const source = text.slice(node.start, end);
      if (!(node instanceof XmlDeclaration)) return commentOf(before, source);
      const value = `${node.version} ${node.encoding?.toLowerCase() ?? "utf-8"}`;
      return { ...leafOf(DECLARATION, before, source, value), mustBeFirst: true };
    });
    return { children, end };
  }

  function entryOf(element: XmlElement, before: string, depth: number): KeyedEntry {
    const { name, start, end } = element;
    const identity = element.isRootNode ? undefined : identityOf(element);
    const condition = element.attributes.Condition?.replace(/\s/g, "");
    const suffix = condition ? `[${condition}]` : "";
    const key = (identity?.key ?? name) + suffix;
    const id = `${name} ${identity?.id ?? ""}${suffix}`;
    const variants = identity && `${name} ${identity.key.toLowerCase()}`;

    // As in `<resources>`: nothing tells one side's `<resource>` from the other's.
    const isList = elementsIn(element).some((child) => `${child.name}s` === name && !identityOf(child));
    // What stands above a `<clear/>` is void, so order is then a part of the meaning.
    const isOrdered = PROGRAMS.test(name) || elementsIn(element).findLastIndex(isClear) > 0;
    const hasText = element.children.some(
      (child) => child instanceof XmlText && text.slice(child.start, child.end).trim(),
    );
    if (hasText || isList || isOrdered || element.preserveWhitespace || depth > MAX_MERGED_DEPTH) {
      const source = text.slice(start, end);
      return {
        ...leafOf(key, before, source, hasText ? source : squeeze(source), id),
        name: variants ?? name.replace(PLURAL, ""),
      };
    }

    const attributes: KeyedEntry[] = [];
    let at = start + name.length + 1;
    ATTRIBUTE.lastIndex = at;
    for (let match = ATTRIBUTE.exec(text); match; match = ATTRIBUTE.exec(text)) {
      const [whole, space = "", source = "", attribute = ""] = match;
      attributes.push(leafOf(attribute, space, source, `${attribute}=${element.attributes[attribute]}`));
      at += whole.length;
    }
    const inside = text.indexOf(">", at) + 1;
    const { children, end: last } = childrenOf(element.children, inside, depth + 1);
    const kind = GROUPS.test(name) ? "group" : "map";
    const body = { kind, attributes, open: text.slice(at, inside), children, close: text.slice(last, end) } as const;
    return { ...leafOf(key, before, `<${name}`, name, id), name: variants, mustBeFirst: isClear(element), body };
  }

  const { children, end } = childrenOf(parse(text, file), 0, 0);
  return rootEntry(children, text.slice(end));
};

function parse(text: string, file: string): XmlNode[] {
  try {
    return text.trim() === ""
      ? []
      : parseXml(text, {
          includeOffsets: true,
          ignoreUndefinedEntities: true,
          preserveCdata: true,
          preserveComments: true,
          preserveDocumentType: true,
          preserveXmlDeclaration: true,
        }).children;
  } catch (error) {
    if (error instanceof RangeError) throw syntaxError(file, undefined, "Elements are nested too deep.");
    if (!(error instanceof XmlError)) throw error;
    throw syntaxError(file, error.line, `${error.message.replace(/ \(line .*/s, "")}.`);
  }
}
