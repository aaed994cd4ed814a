/** Why a file that several repos have is not in the draft. */
export type LeftOutReason = "source code" | "documentation" | "changelog or version" | "lock file" | "generated" | "may hold a secret" | "not plain text" | "a template tool's own" | "differs too much" | "too few have it";
/**
 * Decides how a file's shared part is found. A package `manifest` gives only the keys that nearly all copies have,
 * `data` stays a complete document, and `rules` are one to a line, in any order.
 */
export type FileKind = "manifest" | "data" | "rules" | "prose" | "text";
/** Why nothing below this directory is worth listing. The top of a directory of code may still hold a config file. */
export declare function reasonToSkip(directory: string): LeftOutReason | undefined;
/** Why a file is left out unread. */
export declare function reasonToLeaveOut(path: string): LeftOutReason | undefined;
export declare function saysGenerated(text: string): boolean;
/** The file that marks each ecosystem. Repos of any language may have a `package.json` for their tools, so it comes last. */
export declare const ECOSYSTEMS: ReadonlyArray<[name: string, file: RegExp]>;
export declare function fileKindOf(path: string): FileKind;
