export type Features = ReadonlySet<string>;
/** How often each value occurs, the most common first. Equals keep their order. */
export declare function frequencies<T>(values: Iterable<T>): Map<T, number>;
/** In how many of `lists` each value occurs, however often one list repeats it. */
export declare function documentFrequencies<T>(lists: ReadonlyArray<Iterable<T>>): Map<T, number>;
export declare function mostCommon<T>(values: Iterable<T>): {
    value: T | undefined;
    count: number;
};
/** Dice's coefficient: 1 for equal sets, and 0 for sets with nothing in common. */
export declare function diceCoefficient(a: Features, b: Features): number;
/** The item that is most like the others. Counting features stands in for comparing every pair. */
export declare function mostTypical<T extends {
    features: Features;
}>(items: readonly T[]): T;
/** Groups of two or more, each around a typical item, the largest first. Items keep their order. */
export declare function clusters<T extends {
    features: Features;
}>(items: readonly T[], threshold: number): T[][];
/** A text without what drifts between copies of one file: versions, years, quotes and spacing. */
export declare function normalizeText(text: string): string;
