/** One way in which files spell the name of their repo. */
export interface NameForm {
    /** A fact, or a variable with `liquid` as its default. */
    name: string;
    liquid?: string;
    /** It is only part of the slug, so it may match an ordinary word, as `static` from `web-static` does. */
    isShort?: boolean;
    of(location: string): string;
}
export declare function nameFormsOf(locations: readonly string[]): NameForm[];
/**
 * Each repo's lines, with placeholders where that makes more repos agree. Among `api`, `web` and `cli`, the lines
 * `image: api`, `image: web` and `image: cli` all become `image: <slug>`. The line `docs: /api`, which all three have, stays.
 */
export declare function withNamePlaceholders(files: ReadonlyArray<{
    location: string;
    lines: readonly string[];
}>, forms: readonly NameForm[]): string[][];
