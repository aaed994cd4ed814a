/** A line that gives one value a name, as `before + value + after`. */
export interface Setting {
    /** Equal for the same setting in another repo. */
    label: string;
    key: string;
    before: string;
    value: string;
    after: string;
}
export declare function settingIn(line: string, path: string): Setting | undefined;
/** A file's name as a word: `dependabot` for `.github/dependabot.yml`. */
export declare const stemOf: (path: string) => string;
/** A variable name for the value of this line, such as `port` or `node_version`. */
export declare function nameFor({ key, value }: Setting, lines: readonly string[], index: number, path: string): string;
/** A language version is the repo's choice, and becomes a variable. Any other version that differs has only drifted. */
export declare const isToolchain: (name: string) => boolean;
export declare const isVersion: (value: string) => boolean;
/** Commands, conditions and titles read better in the file than in the catalog. */
export declare const isFreeText: ({ key }: Setting) => boolean;
/** A value that begins and ends on its line, and holds nothing that Liquid could read. */
export declare const PLAIN_VALUE: RegExp;
