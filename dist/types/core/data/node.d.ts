import type { Position } from "../errors.js";
/**
 * Data that people wrote (config, presets, manifests, answers). Unlike a plain value it knows where each part came
 * from, keeps the order of keys such as `10` and `2`, and remembers that a number was spelt `3.10`.
 */
export type DataNode = MapNode | ListNode | ScalarNode;
interface Written {
    at: Position;
    /** A YAML tag that means something only to another tool, such as `!reference`. */
    tag?: string;
    /** How its key was written, where quotes decide the key's type: `80` and `"80"`, or `on` and `"on"`. */
    keyStyle?: "plain" | "quoted";
}
export interface MapNode extends Written {
    kind: "map";
    entries: ReadonlyMap<string, DataNode>;
}
export interface ListNode extends Written {
    kind: "list";
    items: readonly DataNode[];
}
export interface ScalarNode extends Written {
    kind: "scalar";
    value: string | number | boolean | null;
    /** The value as written, without quotes. */
    text: string;
    /** It is text, which older YAML readers would take for something else without quotes. */
    needsQuotes?: boolean;
}
export type DataPath = ReadonlyArray<string | number>;
/** Text that YAML 1.1 readers, which are still common, take for a boolean, a number, a date or a merge unless it is quoted. */
export declare const OLD_YAML_VALUE: RegExp;
/** These tags say no more than the value itself does once it is read. */
export declare const CORE_TAG: RegExp;
/** A value that is text for every reader. */
export declare function textNode(text: string, at: Position): ScalarNode;
export declare function mapOf(entries: Iterable<readonly [string, DataNode | undefined]>, at?: Position): MapNode;
/** `node`, in the place of the values that it was made from: under the key of the first, and with their first tag. */
export declare function writtenAs<Node extends DataNode>(node: Node, ...sources: readonly DataNode[]): Node;
export declare function isNull(node: DataNode | undefined): boolean;
export declare function entriesOf(node: DataNode | undefined): ReadonlyMap<string, DataNode>;
export declare function nodeAt(node: DataNode | undefined, ...path: DataPath): DataNode | undefined;
export declare function childrenOf(node: MapNode | ListNode): Iterable<DataNode>;
/** The scalar at `path` as written, if there is one and it is not empty. */
export declare function textAt(node: DataNode | undefined, ...path: DataPath): string | undefined;
/** The entries of a map that have a value. A list counts as a map by its items' `id`. */
export declare function byId(node: DataNode | undefined): Map<string, DataNode>;
/** A list's items, or a lone value as a list of one. */
export declare function itemsOf(node: DataNode | undefined): readonly DataNode[];
/** A map with these keys set, or removed where the value is `undefined`. */
export declare function withEntries(node: DataNode | undefined, changes: Record<string, DataNode | undefined>): MapNode;
/** A map without its keys that have no value, at any depth. The same node always gives the same result. */
export declare const withoutEmptyKeys: (node: DataNode) => DataNode;
/** The position of `path`, or of the nearest part of it that exists. */
export declare function positionOf(node: DataNode, ...path: DataPath): Position;
export declare function toPlain(node: DataNode): unknown;
/** As `toPlain`, but a number that JSON would change, such as a 19-digit id or `.inf`, stays text. */
export declare function toJson(node: DataNode): unknown;
export declare function fromPlain(value: unknown, at?: Position): DataNode;
/** Maps merge key by key, in the lower one's order. Lists and scalars replace, and an empty key changes nothing. */
export declare function mergeNodes(lower: DataNode | undefined, upper: DataNode): DataNode;
/** As `toPlain`, but a number that would print differently, such as `3.10` or `007`, stays text. */
export declare function spelt(node: DataNode): unknown;
export {};
