/** Items `[from, to)` of the old sequence became items `[start, end)` of the new one. */
export interface Hunk {
    from: number;
    to: number;
    start: number;
    end: number;
}
/** Lines with their line ends, so that joining them gives the text back. */
export declare function splitLines(text: string): string[];
/** What changed, in time about linear in the size of the input. */
export declare function diffLines(before: readonly string[], after: readonly string[]): Hunk[];
type Lines = readonly string[];
/** For each line of `after`, the index of the same line in `before`, or -1 if it is new. */
export declare function originsOf(before: Lines, after: Lines): number[];
/** Above this many comparisons, a stretch of a list has been rewritten rather than edited. */
export declare const MAX_COMPARISONS = 2500;
export {};
