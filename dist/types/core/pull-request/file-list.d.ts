import * as v from "valibot";
declare const MarkedFile: v.ObjectSchema<{
    /** What the policy wanted at that path. */
    readonly id: v.StringSchema<undefined>;
    /** The `rev` that the change gives the path in the state. Only a revert takes the repo below it again. */
    readonly rev: v.OptionalSchema<v.NumberSchema<undefined>, undefined>;
    /** For the managed config, which has no `rev`: what the repo had before. */
    readonly was: v.OptionalSchema<v.StringSchema<undefined>, undefined>;
    /** The commit of the policy from which the repo last had that path, abbreviated. */
    readonly since: v.OptionalSchema<v.StringSchema<undefined>, undefined>;
}, undefined>;
export type MarkedFile = v.InferOutput<typeof MarkedFile>;
declare const Lists: v.ObjectSchema<{
    readonly files: v.ArraySchema<v.TupleSchema<[v.StringSchema<undefined>, v.ObjectSchema<{
        /** What the policy wanted at that path. */
        readonly id: v.StringSchema<undefined>;
        /** The `rev` that the change gives the path in the state. Only a revert takes the repo below it again. */
        readonly rev: v.OptionalSchema<v.NumberSchema<undefined>, undefined>;
        /** For the managed config, which has no `rev`: what the repo had before. */
        readonly was: v.OptionalSchema<v.StringSchema<undefined>, undefined>;
        /** The commit of the policy from which the repo last had that path, abbreviated. */
        readonly since: v.OptionalSchema<v.StringSchema<undefined>, undefined>;
    }, undefined>], undefined>, undefined>;
    readonly declined: v.ArraySchema<v.TupleSchema<[v.StringSchema<undefined>, v.ObjectSchema<{
        /** What the policy wanted at that path. */
        readonly id: v.StringSchema<undefined>;
        /** The `rev` that the change gives the path in the state. Only a revert takes the repo below it again. */
        readonly rev: v.OptionalSchema<v.NumberSchema<undefined>, undefined>;
        /** For the managed config, which has no `rev`: what the repo had before. */
        readonly was: v.OptionalSchema<v.StringSchema<undefined>, undefined>;
        /** The commit of the policy from which the repo last had that path, abbreviated. */
        readonly since: v.OptionalSchema<v.StringSchema<undefined>, undefined>;
    }, undefined>], undefined>, undefined>;
    readonly reverted: v.ArraySchema<v.TupleSchema<[v.StringSchema<undefined>, v.ObjectSchema<{
        /** What the policy wanted at that path. */
        readonly id: v.StringSchema<undefined>;
        /** The `rev` that the change gives the path in the state. Only a revert takes the repo below it again. */
        readonly rev: v.OptionalSchema<v.NumberSchema<undefined>, undefined>;
        /** For the managed config, which has no `rev`: what the repo had before. */
        readonly was: v.OptionalSchema<v.StringSchema<undefined>, undefined>;
        /** The commit of the policy from which the repo last had that path, abbreviated. */
        readonly since: v.OptionalSchema<v.StringSchema<undefined>, undefined>;
    }, undefined>], undefined>, undefined>;
}, undefined>;
/**
 * The pull request's own `files`, and those that the repo had `declined` or `reverted` when it was written. A forge
 * shows us only the last few pull requests, so each hands those on.
 */
export type FileLists = Record<keyof typeof Lists.entries, ReadonlyMap<string, MarkedFile>>;
export declare function packFileLists({ files, declined, reverted }: FileLists): string;
/** `undefined` for a list that somebody has mangled. */
export declare function unpackFileLists(packed: string): FileLists | undefined;
export {};
