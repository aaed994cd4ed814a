import * as v from "valibot";
import { type Fields } from "../data/check.js";
export declare const orgSchema: v.ObjectWithRestSchema<{
    readonly maintainer: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    readonly aliases: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>, v.DescriptionAction<{
        [x: string]: string;
    }, string>]>, undefined>;
}, v.NeverSchema<string>, undefined>;
export declare const forgeSchema: v.LooseObjectSchema<{
    readonly credentials: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    readonly default_path: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    readonly provider: v.PicklistSchema<["github", "gitlab", "gitea", "forgejo", "git"], undefined>;
    readonly url: v.StringSchema<undefined>;
}, undefined>;
export declare const registrySchema: v.LooseObjectSchema<{
    readonly url: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    readonly credentials: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    readonly default_path: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    readonly provider: v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, "The kind of registry, such as `docker`, `harbor` or `quay`.">]>;
}, undefined>;
export declare const metadataFields: {
    title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    names: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>, v.DescriptionAction<{
        [x: string]: string;
    }, string>]>, undefined>;
    description: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>, v.RecordSchema<v.StringSchema<undefined>, v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, undefined>], undefined>, v.DescriptionAction<string | string[] | {
        [x: string]: string | string[];
    }, string>]>, undefined>;
    readme: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | {
        [x: string]: string;
    }, string>]>, undefined>;
    topics: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
    license: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    category: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    website: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    docs_url: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    icon: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>, v.DescriptionAction<{
        [x: string]: string;
    }, string>]>, undefined>;
};
declare const entrySchema: v.ObjectWithRestSchema<{
    readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    readonly names: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>, v.DescriptionAction<{
        [x: string]: string;
    }, string>]>, undefined>;
    readonly description: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>, v.RecordSchema<v.StringSchema<undefined>, v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, undefined>], undefined>, v.DescriptionAction<string | string[] | {
        [x: string]: string | string[];
    }, string>]>, undefined>;
    readonly readme: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | {
        [x: string]: string;
    }, string>]>, undefined>;
    readonly topics: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
    readonly license: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    readonly category: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    readonly website: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    readonly docs_url: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    readonly icon: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>, v.DescriptionAction<{
        [x: string]: string;
    }, string>]>, undefined>;
    readonly values: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnknownSchema, undefined>, v.DescriptionAction<{
        [x: string]: unknown;
    }, string>]>, undefined>;
    readonly config: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnknownSchema, undefined>, v.DescriptionAction<{
        [x: string]: unknown;
    }, string>]>, undefined>;
    readonly pull_request: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.ObjectWithRestSchema<{
        readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly body: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.MaxLengthAction<string, 5000, "Keep it to 5,000 characters, and link to the rest.">]>, v.DescriptionAction<string, string>]>, undefined>;
        readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
        readonly reviewers: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
        readonly assignees: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
        readonly draft: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
        readonly automerge: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
        readonly branch: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
        readonly base: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
        readonly limit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
        readonly groups: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.RegexAction<string, "Name a group with lower-case letters, digits, - and _.">, v.CheckAction<string, "The name \"conflicts\" is taken by the pull request for conflicts.">]>, v.ObjectWithRestSchema<{
            readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
            readonly body: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.MaxLengthAction<string, 5000, "Keep it to 5,000 characters, and link to the rest.">]>, v.DescriptionAction<string, string>]>, undefined>;
            readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
            readonly reviewers: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
            readonly assignees: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
            readonly draft: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
            readonly automerge: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
            readonly files: v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], "Globs of the files that get this pull request. The first group that matches wins.">]>;
            readonly branch: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
            readonly limit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
        }, v.NeverSchema<string>, undefined>, undefined>, v.DescriptionAction<{
            [x: string]: {
                title?: string | undefined;
                body?: string | undefined;
                labels?: string[] | undefined;
                reviewers?: string[] | undefined;
                assignees?: string[] | undefined;
                draft?: boolean | undefined;
                automerge?: boolean | undefined;
                files: string[];
                branch?: string | undefined;
                limit?: number | undefined;
            } & {
                [key: string]: never;
            };
        }, string>]>, undefined>;
    }, v.NeverSchema<string>, undefined>, v.LiteralSchema<false, undefined>], undefined>, v.DescriptionAction<false | ({
        title?: string | undefined;
        body?: string | undefined;
        labels?: string[] | undefined;
        reviewers?: string[] | undefined;
        assignees?: string[] | undefined;
        draft?: boolean | undefined;
        automerge?: boolean | undefined;
        branch?: string | undefined;
        base?: string | undefined;
        limit?: number | undefined;
        groups?: {
            [x: string]: {
                title?: string | undefined;
                body?: string | undefined;
                labels?: string[] | undefined;
                reviewers?: string[] | undefined;
                assignees?: string[] | undefined;
                draft?: boolean | undefined;
                automerge?: boolean | undefined;
                files: string[];
                branch?: string | undefined;
                limit?: number | undefined;
            } & {
                [key: string]: never;
            };
        } | undefined;
    } & {
        [key: string]: never;
    }), string>]>, undefined>;
    readonly commit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ObjectWithRestSchema<{
        readonly message: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly author: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Write \"Name <address>\", on one line.">]>, v.DescriptionAction<string, string>]>, undefined>;
        readonly signoff: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
    }, v.NeverSchema<string>, undefined>, v.DescriptionAction<{
        message?: string | undefined;
        author?: string | undefined;
        signoff?: boolean | undefined;
    } & {
        [key: string]: never;
    }, string>]>, undefined>;
    readonly paused: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
    readonly adopt: v.OptionalSchema<v.SchemaWithPipe<readonly [v.PicklistSchema<["keep", "take"], undefined>, v.DescriptionAction<"keep" | "take", string>]>, undefined>;
    readonly adopt_from: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    readonly at: v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, "The repo's location: `group/name` or `<forge>:group/name`.">]>;
    readonly org: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    readonly mixins: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
    readonly exclude: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
    readonly wave: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
    readonly leave: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
}, v.NeverSchema<string>, undefined>;
declare const discoverSchema: v.ObjectWithRestSchema<{
    readonly in: v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | string[], "The org, user or group to look in: `group` or `<forge>:group`.">]>;
    readonly topics: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
    readonly names: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
    readonly has: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give the path of a file, such as src/main.go, and no glob.">]>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
    readonly except: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
}, v.NeverSchema<string>, undefined>;
export declare const refreshSchema: v.ArraySchema<v.ObjectWithRestSchema<{
    readonly when: v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.MinLengthAction<string[], 1, "Give at least one.">, v.DescriptionAction<string[], string>]>;
    readonly files: v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.MinLengthAction<string[], 1, "Give at least one.">, v.DescriptionAction<string[], string>]>;
    readonly run: v.SchemaWithPipe<readonly [v.ArraySchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.ExcludesAction<string, "\0", "An argument cannot hold a NUL.">]>, undefined>, v.CheckAction<string[], "Give the program and each argument as an item of its own: no shell splits them.">, v.DescriptionAction<string[], "The program and its arguments. No shell is used.">]>;
    readonly env: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.RegexAction<string, "Give the name of a variable of the job, without a value.">]>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
    readonly timeout: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.MaxValueAction<number, 3600, "Give at most 3600.">]>, v.DescriptionAction<number, string>]>, undefined>;
}, v.NeverSchema<string>, undefined>, undefined>;
declare const stackSchema: v.ObjectWithRestSchema<{
    readonly values: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnknownSchema, undefined>, v.DescriptionAction<{
        [x: string]: unknown;
    }, string>]>, undefined>;
    readonly config: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnknownSchema, undefined>, v.DescriptionAction<{
        [x: string]: unknown;
    }, string>]>, undefined>;
    readonly pull_request: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.ObjectWithRestSchema<{
        readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly body: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.MaxLengthAction<string, 5000, "Keep it to 5,000 characters, and link to the rest.">]>, v.DescriptionAction<string, string>]>, undefined>;
        readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
        readonly reviewers: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
        readonly assignees: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
        readonly draft: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
        readonly automerge: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
        readonly branch: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
        readonly base: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
        readonly limit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
        readonly groups: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.RegexAction<string, "Name a group with lower-case letters, digits, - and _.">, v.CheckAction<string, "The name \"conflicts\" is taken by the pull request for conflicts.">]>, v.ObjectWithRestSchema<{
            readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
            readonly body: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.MaxLengthAction<string, 5000, "Keep it to 5,000 characters, and link to the rest.">]>, v.DescriptionAction<string, string>]>, undefined>;
            readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
            readonly reviewers: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
            readonly assignees: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
            readonly draft: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
            readonly automerge: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
            readonly files: v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], "Globs of the files that get this pull request. The first group that matches wins.">]>;
            readonly branch: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
            readonly limit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
        }, v.NeverSchema<string>, undefined>, undefined>, v.DescriptionAction<{
            [x: string]: {
                title?: string | undefined;
                body?: string | undefined;
                labels?: string[] | undefined;
                reviewers?: string[] | undefined;
                assignees?: string[] | undefined;
                draft?: boolean | undefined;
                automerge?: boolean | undefined;
                files: string[];
                branch?: string | undefined;
                limit?: number | undefined;
            } & {
                [key: string]: never;
            };
        }, string>]>, undefined>;
    }, v.NeverSchema<string>, undefined>, v.LiteralSchema<false, undefined>], undefined>, v.DescriptionAction<false | ({
        title?: string | undefined;
        body?: string | undefined;
        labels?: string[] | undefined;
        reviewers?: string[] | undefined;
        assignees?: string[] | undefined;
        draft?: boolean | undefined;
        automerge?: boolean | undefined;
        branch?: string | undefined;
        base?: string | undefined;
        limit?: number | undefined;
        groups?: {
            [x: string]: {
                title?: string | undefined;
                body?: string | undefined;
                labels?: string[] | undefined;
                reviewers?: string[] | undefined;
                assignees?: string[] | undefined;
                draft?: boolean | undefined;
                automerge?: boolean | undefined;
                files: string[];
                branch?: string | undefined;
                limit?: number | undefined;
            } & {
                [key: string]: never;
            };
        } | undefined;
    } & {
        [key: string]: never;
    }), string>]>, undefined>;
    readonly commit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ObjectWithRestSchema<{
        readonly message: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly author: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Write \"Name <address>\", on one line.">]>, v.DescriptionAction<string, string>]>, undefined>;
        readonly signoff: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
    }, v.NeverSchema<string>, undefined>, v.DescriptionAction<{
        message?: string | undefined;
        author?: string | undefined;
        signoff?: boolean | undefined;
    } & {
        [key: string]: never;
    }, string>]>, undefined>;
    readonly paused: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
    readonly adopt: v.OptionalSchema<v.SchemaWithPipe<readonly [v.PicklistSchema<["keep", "take"], undefined>, v.DescriptionAction<"keep" | "take", string>]>, undefined>;
    readonly adopt_from: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    readonly template: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    readonly surfaces: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
    readonly vendor_presets: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
    readonly credentials: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    readonly exclude: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
    readonly discover: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ObjectWithRestSchema<{
        readonly in: v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | string[], "The org, user or group to look in: `group` or `<forge>:group`.">]>;
        readonly topics: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
        readonly names: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
        readonly has: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give the path of a file, such as src/main.go, and no glob.">]>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
        readonly except: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
    }, v.NeverSchema<string>, undefined>, v.DescriptionAction<{
        in: string | string[];
        topics?: string[] | undefined;
        names?: string[] | undefined;
        has?: string[] | undefined;
        except?: string[] | undefined;
    } & {
        [key: string]: never;
    }, string>]>, undefined>;
    readonly refresh: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.ObjectWithRestSchema<{
        readonly when: v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.MinLengthAction<string[], 1, "Give at least one.">, v.DescriptionAction<string[], string>]>;
        readonly files: v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.MinLengthAction<string[], 1, "Give at least one.">, v.DescriptionAction<string[], string>]>;
        readonly run: v.SchemaWithPipe<readonly [v.ArraySchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.ExcludesAction<string, "\0", "An argument cannot hold a NUL.">]>, undefined>, v.CheckAction<string[], "Give the program and each argument as an item of its own: no shell splits them.">, v.DescriptionAction<string[], "The program and its arguments. No shell is used.">]>;
        readonly env: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.RegexAction<string, "Give the name of a variable of the job, without a value.">]>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
        readonly timeout: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.MaxValueAction<number, 3600, "Give at most 3600.">]>, v.DescriptionAction<number, string>]>, undefined>;
    }, v.NeverSchema<string>, undefined>, undefined>, v.DescriptionAction<({
        when: string[];
        files: string[];
        run: string[];
        env?: string[] | undefined;
        timeout?: number | undefined;
    } & {
        [key: string]: never;
    })[], string>]>, undefined>;
    readonly repos: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnionSchema<[v.StringSchema<undefined>, v.ObjectWithRestSchema<{
        readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly names: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>, v.DescriptionAction<{
            [x: string]: string;
        }, string>]>, undefined>;
        readonly description: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>, v.RecordSchema<v.StringSchema<undefined>, v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, undefined>], undefined>, v.DescriptionAction<string | string[] | {
            [x: string]: string | string[];
        }, string>]>, undefined>;
        readonly readme: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | {
            [x: string]: string;
        }, string>]>, undefined>;
        readonly topics: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
        readonly license: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly category: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly website: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly docs_url: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly icon: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>, v.DescriptionAction<{
            [x: string]: string;
        }, string>]>, undefined>;
        readonly values: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnknownSchema, undefined>, v.DescriptionAction<{
            [x: string]: unknown;
        }, string>]>, undefined>;
        readonly config: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnknownSchema, undefined>, v.DescriptionAction<{
            [x: string]: unknown;
        }, string>]>, undefined>;
        readonly pull_request: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.ObjectWithRestSchema<{
            readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
            readonly body: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.MaxLengthAction<string, 5000, "Keep it to 5,000 characters, and link to the rest.">]>, v.DescriptionAction<string, string>]>, undefined>;
            readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
            readonly reviewers: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
            readonly assignees: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
            readonly draft: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
            readonly automerge: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
            readonly branch: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
            readonly base: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
            readonly limit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
            readonly groups: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.RegexAction<string, "Name a group with lower-case letters, digits, - and _.">, v.CheckAction<string, "The name \"conflicts\" is taken by the pull request for conflicts.">]>, v.ObjectWithRestSchema<{
                readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly body: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.MaxLengthAction<string, 5000, "Keep it to 5,000 characters, and link to the rest.">]>, v.DescriptionAction<string, string>]>, undefined>;
                readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly reviewers: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly assignees: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly draft: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                readonly automerge: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                readonly files: v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], "Globs of the files that get this pull request. The first group that matches wins.">]>;
                readonly branch: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
                readonly limit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
            }, v.NeverSchema<string>, undefined>, undefined>, v.DescriptionAction<{
                [x: string]: {
                    title?: string | undefined;
                    body?: string | undefined;
                    labels?: string[] | undefined;
                    reviewers?: string[] | undefined;
                    assignees?: string[] | undefined;
                    draft?: boolean | undefined;
                    automerge?: boolean | undefined;
                    files: string[];
                    branch?: string | undefined;
                    limit?: number | undefined;
                } & {
                    [key: string]: never;
                };
            }, string>]>, undefined>;
        }, v.NeverSchema<string>, undefined>, v.LiteralSchema<false, undefined>], undefined>, v.DescriptionAction<false | ({
            title?: string | undefined;
            body?: string | undefined;
            labels?: string[] | undefined;
            reviewers?: string[] | undefined;
            assignees?: string[] | undefined;
            draft?: boolean | undefined;
            automerge?: boolean | undefined;
            branch?: string | undefined;
            base?: string | undefined;
            limit?: number | undefined;
            groups?: {
                [x: string]: {
                    title?: string | undefined;
                    body?: string | undefined;
                    labels?: string[] | undefined;
                    reviewers?: string[] | undefined;
                    assignees?: string[] | undefined;
                    draft?: boolean | undefined;
                    automerge?: boolean | undefined;
                    files: string[];
                    branch?: string | undefined;
                    limit?: number | undefined;
                } & {
                    [key: string]: never;
                };
            } | undefined;
        } & {
            [key: string]: never;
        }), string>]>, undefined>;
        readonly commit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ObjectWithRestSchema<{
            readonly message: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
            readonly author: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Write \"Name <address>\", on one line.">]>, v.DescriptionAction<string, string>]>, undefined>;
            readonly signoff: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
        }, v.NeverSchema<string>, undefined>, v.DescriptionAction<{
            message?: string | undefined;
            author?: string | undefined;
            signoff?: boolean | undefined;
        } & {
            [key: string]: never;
        }, string>]>, undefined>;
        readonly paused: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
        readonly adopt: v.OptionalSchema<v.SchemaWithPipe<readonly [v.PicklistSchema<["keep", "take"], undefined>, v.DescriptionAction<"keep" | "take", string>]>, undefined>;
        readonly adopt_from: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly at: v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, "The repo's location: `group/name` or `<forge>:group/name`.">]>;
        readonly org: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly mixins: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
        readonly exclude: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
        readonly wave: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
        readonly leave: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
    }, v.NeverSchema<string>, undefined>], undefined>, undefined>, v.DescriptionAction<{
        [x: string]: string | ({
            title?: string | undefined;
            names?: {
                [x: string]: string;
            } | undefined;
            description?: string | string[] | {
                [x: string]: string | string[];
            } | undefined;
            readme?: string | {
                [x: string]: string;
            } | undefined;
            topics?: string[] | undefined;
            license?: string | undefined;
            category?: string | undefined;
            website?: string | undefined;
            docs_url?: string | undefined;
            icon?: string | undefined;
            labels?: {
                [x: string]: string;
            } | undefined;
            values?: {
                [x: string]: unknown;
            } | undefined;
            config?: {
                [x: string]: unknown;
            } | undefined;
            pull_request?: false | ({
                title?: string | undefined;
                body?: string | undefined;
                labels?: string[] | undefined;
                reviewers?: string[] | undefined;
                assignees?: string[] | undefined;
                draft?: boolean | undefined;
                automerge?: boolean | undefined;
                branch?: string | undefined;
                base?: string | undefined;
                limit?: number | undefined;
                groups?: {
                    [x: string]: {
                        title?: string | undefined;
                        body?: string | undefined;
                        labels?: string[] | undefined;
                        reviewers?: string[] | undefined;
                        assignees?: string[] | undefined;
                        draft?: boolean | undefined;
                        automerge?: boolean | undefined;
                        files: string[];
                        branch?: string | undefined;
                        limit?: number | undefined;
                    } & {
                        [key: string]: never;
                    };
                } | undefined;
            } & {
                [key: string]: never;
            }) | undefined;
            commit?: ({
                message?: string | undefined;
                author?: string | undefined;
                signoff?: boolean | undefined;
            } & {
                [key: string]: never;
            }) | undefined;
            paused?: boolean | undefined;
            adopt?: "keep" | "take" | undefined;
            adopt_from?: string | undefined;
            at: string;
            org?: string | undefined;
            mixins?: string[] | undefined;
            exclude?: string[] | undefined;
            wave?: number | undefined;
            leave?: boolean | undefined;
        } & {
            [key: string]: never;
        });
    }, string>]>, undefined>;
}, v.NeverSchema<string>, undefined>;
/** A target of `publish` with `kind: metadata`. Targets of other kinds belong to other tools. */
export declare const metadataTargetSchema: v.LooseObjectSchema<{
    readonly kind: v.LiteralSchema<"metadata", undefined>;
    readonly repos: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | string[], string>]>, undefined>;
    readonly registry: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | string[], string>]>, undefined>;
    readonly when: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.ArraySchema<v.LooseObjectSchema<{
        readonly branches: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | string[], string>]>, undefined>;
        readonly git_tags: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | string[], string>]>, undefined>;
        readonly events: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | string[], string>]>, undefined>;
    }, undefined>, undefined>, v.LooseObjectSchema<{
        readonly branches: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | string[], string>]>, undefined>;
        readonly git_tags: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | string[], string>]>, undefined>;
        readonly events: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | string[], string>]>, undefined>;
    }, undefined>], undefined>, v.DescriptionAction<({
        branches?: string | string[] | undefined;
        git_tags?: string | string[] | undefined;
        events?: string | string[] | undefined;
    } & {
        [key: string]: unknown;
    })[] | ({
        branches?: string | string[] | undefined;
        git_tags?: string | string[] | undefined;
        events?: string | string[] | undefined;
    } & {
        [key: string]: unknown;
    }), string>]>, undefined>;
}, undefined>;
export declare const configSchema: v.LooseObjectSchema<{
    readonly version: v.OptionalSchema<v.LiteralSchema<1, undefined>, 1>;
    readonly vars: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnknownSchema, undefined>, v.DescriptionAction<{
        [x: string]: unknown;
    }, string>]>, undefined>;
    readonly orgs: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.ObjectWithRestSchema<{
        readonly maintainer: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly aliases: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>, v.DescriptionAction<{
            [x: string]: string;
        }, string>]>, undefined>;
    }, v.NeverSchema<string>, undefined>, undefined>, v.DescriptionAction<{
        [x: string]: {
            maintainer?: string | undefined;
            aliases?: {
                [x: string]: string;
            } | undefined;
        } & {
            [key: string]: never;
        };
    }, string>]>, undefined>;
    readonly metadata: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ObjectWithRestSchema<{
        readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly names: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>, v.DescriptionAction<{
            [x: string]: string;
        }, string>]>, undefined>;
        readonly description: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>, v.RecordSchema<v.StringSchema<undefined>, v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, undefined>], undefined>, v.DescriptionAction<string | string[] | {
            [x: string]: string | string[];
        }, string>]>, undefined>;
        readonly readme: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | {
            [x: string]: string;
        }, string>]>, undefined>;
        readonly topics: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
        readonly license: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly category: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly website: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly docs_url: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly icon: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>, v.DescriptionAction<{
            [x: string]: string;
        }, string>]>, undefined>;
        readonly org: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
    }, v.NeverSchema<string>, undefined>, v.DescriptionAction<{
        title?: string | undefined;
        names?: {
            [x: string]: string;
        } | undefined;
        description?: string | string[] | {
            [x: string]: string | string[];
        } | undefined;
        readme?: string | {
            [x: string]: string;
        } | undefined;
        topics?: string[] | undefined;
        license?: string | undefined;
        category?: string | undefined;
        website?: string | undefined;
        docs_url?: string | undefined;
        icon?: string | undefined;
        labels?: {
            [x: string]: string;
        } | undefined;
        org?: string | undefined;
    } & {
        [key: string]: never;
    }, string>]>, undefined>;
    readonly forges: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.LooseObjectSchema<{
        readonly credentials: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly default_path: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly provider: v.PicklistSchema<["github", "gitlab", "gitea", "forgejo", "git"], undefined>;
        readonly url: v.StringSchema<undefined>;
    }, undefined>, undefined>, v.DescriptionAction<{
        [x: string]: {
            credentials?: string | undefined;
            default_path?: string | undefined;
            provider: "forgejo" | "git" | "gitea" | "github" | "gitlab";
            url: string;
        } & {
            [key: string]: unknown;
        };
    }, string>]>, undefined>;
    readonly registries: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.LooseObjectSchema<{
        readonly url: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly credentials: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly default_path: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly provider: v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, "The kind of registry, such as `docker`, `harbor` or `quay`.">]>;
    }, undefined>, undefined>, v.DescriptionAction<{
        [x: string]: {
            url?: string | undefined;
            credentials?: string | undefined;
            default_path?: string | undefined;
            provider: string;
        } & {
            [key: string]: unknown;
        };
    }, string>]>, undefined>;
    readonly repos: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.LooseObjectSchema<{
        readonly forge: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly project: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        readonly roles: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
        readonly branches: v.OptionalSchema<v.LooseObjectSchema<{
            readonly default: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
        }, undefined>, undefined>;
    }, undefined>, undefined>, v.DescriptionAction<{
        [x: string]: {
            forge?: string | undefined;
            project?: string | undefined;
            roles?: string[] | undefined;
            branches?: ({
                default?: string | undefined;
            } & {
                [key: string]: unknown;
            }) | undefined;
        } & {
            [key: string]: unknown;
        };
    }, string>]>, undefined>;
    readonly publish: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnknownSchema, v.DescriptionAction<unknown, string>]>, undefined>;
    readonly governance: v.OptionalSchema<v.ObjectWithRestSchema<{
        readonly source: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ObjectWithRestSchema<{
            readonly repo_url: v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, "Its git address.">]>;
            readonly ref: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
            readonly path: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
            readonly vendor_presets: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
        }, v.NeverSchema<string>, undefined>, v.DescriptionAction<{
            repo_url: string;
            ref?: string | undefined;
            path?: string | undefined;
            vendor_presets?: boolean | undefined;
        } & {
            [key: string]: never;
        }, string>]>, undefined>;
        readonly stacks: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.ObjectWithRestSchema<{
            readonly values: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnknownSchema, undefined>, v.DescriptionAction<{
                [x: string]: unknown;
            }, string>]>, undefined>;
            readonly config: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnknownSchema, undefined>, v.DescriptionAction<{
                [x: string]: unknown;
            }, string>]>, undefined>;
            readonly pull_request: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.ObjectWithRestSchema<{
                readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly body: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.MaxLengthAction<string, 5000, "Keep it to 5,000 characters, and link to the rest.">]>, v.DescriptionAction<string, string>]>, undefined>;
                readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly reviewers: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly assignees: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly draft: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                readonly automerge: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                readonly branch: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
                readonly base: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
                readonly limit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
                readonly groups: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.RegexAction<string, "Name a group with lower-case letters, digits, - and _.">, v.CheckAction<string, "The name \"conflicts\" is taken by the pull request for conflicts.">]>, v.ObjectWithRestSchema<{
                    readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly body: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.MaxLengthAction<string, 5000, "Keep it to 5,000 characters, and link to the rest.">]>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                    readonly reviewers: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                    readonly assignees: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                    readonly draft: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                    readonly automerge: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                    readonly files: v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], "Globs of the files that get this pull request. The first group that matches wins.">]>;
                    readonly branch: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly limit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
                }, v.NeverSchema<string>, undefined>, undefined>, v.DescriptionAction<{
                    [x: string]: {
                        title?: string | undefined;
                        body?: string | undefined;
                        labels?: string[] | undefined;
                        reviewers?: string[] | undefined;
                        assignees?: string[] | undefined;
                        draft?: boolean | undefined;
                        automerge?: boolean | undefined;
                        files: string[];
                        branch?: string | undefined;
                        limit?: number | undefined;
                    } & {
                        [key: string]: never;
                    };
                }, string>]>, undefined>;
            }, v.NeverSchema<string>, undefined>, v.LiteralSchema<false, undefined>], undefined>, v.DescriptionAction<false | ({
                title?: string | undefined;
                body?: string | undefined;
                labels?: string[] | undefined;
                reviewers?: string[] | undefined;
                assignees?: string[] | undefined;
                draft?: boolean | undefined;
                automerge?: boolean | undefined;
                branch?: string | undefined;
                base?: string | undefined;
                limit?: number | undefined;
                groups?: {
                    [x: string]: {
                        title?: string | undefined;
                        body?: string | undefined;
                        labels?: string[] | undefined;
                        reviewers?: string[] | undefined;
                        assignees?: string[] | undefined;
                        draft?: boolean | undefined;
                        automerge?: boolean | undefined;
                        files: string[];
                        branch?: string | undefined;
                        limit?: number | undefined;
                    } & {
                        [key: string]: never;
                    };
                } | undefined;
            } & {
                [key: string]: never;
            }), string>]>, undefined>;
            readonly commit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ObjectWithRestSchema<{
                readonly message: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly author: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Write \"Name <address>\", on one line.">]>, v.DescriptionAction<string, string>]>, undefined>;
                readonly signoff: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
            }, v.NeverSchema<string>, undefined>, v.DescriptionAction<{
                message?: string | undefined;
                author?: string | undefined;
                signoff?: boolean | undefined;
            } & {
                [key: string]: never;
            }, string>]>, undefined>;
            readonly paused: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
            readonly adopt: v.OptionalSchema<v.SchemaWithPipe<readonly [v.PicklistSchema<["keep", "take"], undefined>, v.DescriptionAction<"keep" | "take", string>]>, undefined>;
            readonly adopt_from: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
            readonly template: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
            readonly surfaces: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
            readonly vendor_presets: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
            readonly credentials: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
            readonly exclude: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
            readonly discover: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ObjectWithRestSchema<{
                readonly in: v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | string[], "The org, user or group to look in: `group` or `<forge>:group`.">]>;
                readonly topics: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly names: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly has: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give the path of a file, such as src/main.go, and no glob.">]>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly except: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
            }, v.NeverSchema<string>, undefined>, v.DescriptionAction<{
                in: string | string[];
                topics?: string[] | undefined;
                names?: string[] | undefined;
                has?: string[] | undefined;
                except?: string[] | undefined;
            } & {
                [key: string]: never;
            }, string>]>, undefined>;
            readonly refresh: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.ObjectWithRestSchema<{
                readonly when: v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.MinLengthAction<string[], 1, "Give at least one.">, v.DescriptionAction<string[], string>]>;
                readonly files: v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.MinLengthAction<string[], 1, "Give at least one.">, v.DescriptionAction<string[], string>]>;
                readonly run: v.SchemaWithPipe<readonly [v.ArraySchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.ExcludesAction<string, "\0", "An argument cannot hold a NUL.">]>, undefined>, v.CheckAction<string[], "Give the program and each argument as an item of its own: no shell splits them.">, v.DescriptionAction<string[], "The program and its arguments. No shell is used.">]>;
                readonly env: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.RegexAction<string, "Give the name of a variable of the job, without a value.">]>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly timeout: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.MaxValueAction<number, 3600, "Give at most 3600.">]>, v.DescriptionAction<number, string>]>, undefined>;
            }, v.NeverSchema<string>, undefined>, undefined>, v.DescriptionAction<({
                when: string[];
                files: string[];
                run: string[];
                env?: string[] | undefined;
                timeout?: number | undefined;
            } & {
                [key: string]: never;
            })[], string>]>, undefined>;
            readonly repos: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnionSchema<[v.StringSchema<undefined>, v.ObjectWithRestSchema<{
                readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly names: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>, v.DescriptionAction<{
                    [x: string]: string;
                }, string>]>, undefined>;
                readonly description: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>, v.RecordSchema<v.StringSchema<undefined>, v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, undefined>], undefined>, v.DescriptionAction<string | string[] | {
                    [x: string]: string | string[];
                }, string>]>, undefined>;
                readonly readme: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | {
                    [x: string]: string;
                }, string>]>, undefined>;
                readonly topics: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly license: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly category: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly website: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly docs_url: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly icon: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>, v.DescriptionAction<{
                    [x: string]: string;
                }, string>]>, undefined>;
                readonly values: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnknownSchema, undefined>, v.DescriptionAction<{
                    [x: string]: unknown;
                }, string>]>, undefined>;
                readonly config: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnknownSchema, undefined>, v.DescriptionAction<{
                    [x: string]: unknown;
                }, string>]>, undefined>;
                readonly pull_request: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.ObjectWithRestSchema<{
                    readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly body: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.MaxLengthAction<string, 5000, "Keep it to 5,000 characters, and link to the rest.">]>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                    readonly reviewers: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                    readonly assignees: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                    readonly draft: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                    readonly automerge: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                    readonly branch: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly base: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly limit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
                    readonly groups: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.RegexAction<string, "Name a group with lower-case letters, digits, - and _.">, v.CheckAction<string, "The name \"conflicts\" is taken by the pull request for conflicts.">]>, v.ObjectWithRestSchema<{
                        readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                        readonly body: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.MaxLengthAction<string, 5000, "Keep it to 5,000 characters, and link to the rest.">]>, v.DescriptionAction<string, string>]>, undefined>;
                        readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                        readonly reviewers: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                        readonly assignees: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                        readonly draft: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                        readonly automerge: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                        readonly files: v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], "Globs of the files that get this pull request. The first group that matches wins.">]>;
                        readonly branch: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
                        readonly limit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
                    }, v.NeverSchema<string>, undefined>, undefined>, v.DescriptionAction<{
                        [x: string]: {
                            title?: string | undefined;
                            body?: string | undefined;
                            labels?: string[] | undefined;
                            reviewers?: string[] | undefined;
                            assignees?: string[] | undefined;
                            draft?: boolean | undefined;
                            automerge?: boolean | undefined;
                            files: string[];
                            branch?: string | undefined;
                            limit?: number | undefined;
                        } & {
                            [key: string]: never;
                        };
                    }, string>]>, undefined>;
                }, v.NeverSchema<string>, undefined>, v.LiteralSchema<false, undefined>], undefined>, v.DescriptionAction<false | ({
                    title?: string | undefined;
                    body?: string | undefined;
                    labels?: string[] | undefined;
                    reviewers?: string[] | undefined;
                    assignees?: string[] | undefined;
                    draft?: boolean | undefined;
                    automerge?: boolean | undefined;
                    branch?: string | undefined;
                    base?: string | undefined;
                    limit?: number | undefined;
                    groups?: {
                        [x: string]: {
                            title?: string | undefined;
                            body?: string | undefined;
                            labels?: string[] | undefined;
                            reviewers?: string[] | undefined;
                            assignees?: string[] | undefined;
                            draft?: boolean | undefined;
                            automerge?: boolean | undefined;
                            files: string[];
                            branch?: string | undefined;
                            limit?: number | undefined;
                        } & {
                            [key: string]: never;
                        };
                    } | undefined;
                } & {
                    [key: string]: never;
                }), string>]>, undefined>;
                readonly commit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ObjectWithRestSchema<{
                    readonly message: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly author: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Write \"Name <address>\", on one line.">]>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly signoff: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                }, v.NeverSchema<string>, undefined>, v.DescriptionAction<{
                    message?: string | undefined;
                    author?: string | undefined;
                    signoff?: boolean | undefined;
                } & {
                    [key: string]: never;
                }, string>]>, undefined>;
                readonly paused: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                readonly adopt: v.OptionalSchema<v.SchemaWithPipe<readonly [v.PicklistSchema<["keep", "take"], undefined>, v.DescriptionAction<"keep" | "take", string>]>, undefined>;
                readonly adopt_from: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly at: v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, "The repo's location: `group/name` or `<forge>:group/name`.">]>;
                readonly org: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly mixins: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly exclude: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly wave: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
                readonly leave: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
            }, v.NeverSchema<string>, undefined>], undefined>, undefined>, v.DescriptionAction<{
                [x: string]: string | ({
                    title?: string | undefined;
                    names?: {
                        [x: string]: string;
                    } | undefined;
                    description?: string | string[] | {
                        [x: string]: string | string[];
                    } | undefined;
                    readme?: string | {
                        [x: string]: string;
                    } | undefined;
                    topics?: string[] | undefined;
                    license?: string | undefined;
                    category?: string | undefined;
                    website?: string | undefined;
                    docs_url?: string | undefined;
                    icon?: string | undefined;
                    labels?: {
                        [x: string]: string;
                    } | undefined;
                    values?: {
                        [x: string]: unknown;
                    } | undefined;
                    config?: {
                        [x: string]: unknown;
                    } | undefined;
                    pull_request?: false | ({
                        title?: string | undefined;
                        body?: string | undefined;
                        labels?: string[] | undefined;
                        reviewers?: string[] | undefined;
                        assignees?: string[] | undefined;
                        draft?: boolean | undefined;
                        automerge?: boolean | undefined;
                        branch?: string | undefined;
                        base?: string | undefined;
                        limit?: number | undefined;
                        groups?: {
                            [x: string]: {
                                title?: string | undefined;
                                body?: string | undefined;
                                labels?: string[] | undefined;
                                reviewers?: string[] | undefined;
                                assignees?: string[] | undefined;
                                draft?: boolean | undefined;
                                automerge?: boolean | undefined;
                                files: string[];
                                branch?: string | undefined;
                                limit?: number | undefined;
                            } & {
                                [key: string]: never;
                            };
                        } | undefined;
                    } & {
                        [key: string]: never;
                    }) | undefined;
                    commit?: ({
                        message?: string | undefined;
                        author?: string | undefined;
                        signoff?: boolean | undefined;
                    } & {
                        [key: string]: never;
                    }) | undefined;
                    paused?: boolean | undefined;
                    adopt?: "keep" | "take" | undefined;
                    adopt_from?: string | undefined;
                    at: string;
                    org?: string | undefined;
                    mixins?: string[] | undefined;
                    exclude?: string[] | undefined;
                    wave?: number | undefined;
                    leave?: boolean | undefined;
                } & {
                    [key: string]: never;
                });
            }, string>]>, undefined>;
        }, v.NeverSchema<string>, undefined>, undefined>, v.DescriptionAction<{
            [x: string]: {
                values?: {
                    [x: string]: unknown;
                } | undefined;
                config?: {
                    [x: string]: unknown;
                } | undefined;
                pull_request?: false | ({
                    title?: string | undefined;
                    body?: string | undefined;
                    labels?: string[] | undefined;
                    reviewers?: string[] | undefined;
                    assignees?: string[] | undefined;
                    draft?: boolean | undefined;
                    automerge?: boolean | undefined;
                    branch?: string | undefined;
                    base?: string | undefined;
                    limit?: number | undefined;
                    groups?: {
                        [x: string]: {
                            title?: string | undefined;
                            body?: string | undefined;
                            labels?: string[] | undefined;
                            reviewers?: string[] | undefined;
                            assignees?: string[] | undefined;
                            draft?: boolean | undefined;
                            automerge?: boolean | undefined;
                            files: string[];
                            branch?: string | undefined;
                            limit?: number | undefined;
                        } & {
                            [key: string]: never;
                        };
                    } | undefined;
                } & {
                    [key: string]: never;
                }) | undefined;
                commit?: ({
                    message?: string | undefined;
                    author?: string | undefined;
                    signoff?: boolean | undefined;
                } & {
                    [key: string]: never;
                }) | undefined;
                paused?: boolean | undefined;
                adopt?: "keep" | "take" | undefined;
                adopt_from?: string | undefined;
                template?: string | undefined;
                surfaces?: string[] | undefined;
                vendor_presets?: boolean | undefined;
                credentials?: string | undefined;
                exclude?: string[] | undefined;
                discover?: ({
                    in: string | string[];
                    topics?: string[] | undefined;
                    names?: string[] | undefined;
                    has?: string[] | undefined;
                    except?: string[] | undefined;
                } & {
                    [key: string]: never;
                }) | undefined;
                refresh?: ({
                    when: string[];
                    files: string[];
                    run: string[];
                    env?: string[] | undefined;
                    timeout?: number | undefined;
                } & {
                    [key: string]: never;
                })[] | undefined;
                repos?: {
                    [x: string]: string | ({
                        title?: string | undefined;
                        names?: {
                            [x: string]: string;
                        } | undefined;
                        description?: string | string[] | {
                            [x: string]: string | string[];
                        } | undefined;
                        readme?: string | {
                            [x: string]: string;
                        } | undefined;
                        topics?: string[] | undefined;
                        license?: string | undefined;
                        category?: string | undefined;
                        website?: string | undefined;
                        docs_url?: string | undefined;
                        icon?: string | undefined;
                        labels?: {
                            [x: string]: string;
                        } | undefined;
                        values?: {
                            [x: string]: unknown;
                        } | undefined;
                        config?: {
                            [x: string]: unknown;
                        } | undefined;
                        pull_request?: false | ({
                            title?: string | undefined;
                            body?: string | undefined;
                            labels?: string[] | undefined;
                            reviewers?: string[] | undefined;
                            assignees?: string[] | undefined;
                            draft?: boolean | undefined;
                            automerge?: boolean | undefined;
                            branch?: string | undefined;
                            base?: string | undefined;
                            limit?: number | undefined;
                            groups?: {
                                [x: string]: {
                                    title?: string | undefined;
                                    body?: string | undefined;
                                    labels?: string[] | undefined;
                                    reviewers?: string[] | undefined;
                                    assignees?: string[] | undefined;
                                    draft?: boolean | undefined;
                                    automerge?: boolean | undefined;
                                    files: string[];
                                    branch?: string | undefined;
                                    limit?: number | undefined;
                                } & {
                                    [key: string]: never;
                                };
                            } | undefined;
                        } & {
                            [key: string]: never;
                        }) | undefined;
                        commit?: ({
                            message?: string | undefined;
                            author?: string | undefined;
                            signoff?: boolean | undefined;
                        } & {
                            [key: string]: never;
                        }) | undefined;
                        paused?: boolean | undefined;
                        adopt?: "keep" | "take" | undefined;
                        adopt_from?: string | undefined;
                        at: string;
                        org?: string | undefined;
                        mixins?: string[] | undefined;
                        exclude?: string[] | undefined;
                        wave?: number | undefined;
                        leave?: boolean | undefined;
                    } & {
                        [key: string]: never;
                    });
                } | undefined;
            } & {
                [key: string]: never;
            };
        }, string>]>, undefined>;
        readonly profiles: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.ObjectWithRestSchema<{
            readonly values: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnknownSchema, undefined>, v.DescriptionAction<{
                [x: string]: unknown;
            }, string>]>, undefined>;
            readonly config: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnknownSchema, undefined>, v.DescriptionAction<{
                [x: string]: unknown;
            }, string>]>, undefined>;
            readonly pull_request: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.ObjectWithRestSchema<{
                readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly body: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.MaxLengthAction<string, 5000, "Keep it to 5,000 characters, and link to the rest.">]>, v.DescriptionAction<string, string>]>, undefined>;
                readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly reviewers: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly assignees: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly draft: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                readonly automerge: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                readonly branch: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
                readonly base: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
                readonly limit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
                readonly groups: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.RegexAction<string, "Name a group with lower-case letters, digits, - and _.">, v.CheckAction<string, "The name \"conflicts\" is taken by the pull request for conflicts.">]>, v.ObjectWithRestSchema<{
                    readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly body: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.MaxLengthAction<string, 5000, "Keep it to 5,000 characters, and link to the rest.">]>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                    readonly reviewers: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                    readonly assignees: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                    readonly draft: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                    readonly automerge: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                    readonly files: v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], "Globs of the files that get this pull request. The first group that matches wins.">]>;
                    readonly branch: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly limit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
                }, v.NeverSchema<string>, undefined>, undefined>, v.DescriptionAction<{
                    [x: string]: {
                        title?: string | undefined;
                        body?: string | undefined;
                        labels?: string[] | undefined;
                        reviewers?: string[] | undefined;
                        assignees?: string[] | undefined;
                        draft?: boolean | undefined;
                        automerge?: boolean | undefined;
                        files: string[];
                        branch?: string | undefined;
                        limit?: number | undefined;
                    } & {
                        [key: string]: never;
                    };
                }, string>]>, undefined>;
            }, v.NeverSchema<string>, undefined>, v.LiteralSchema<false, undefined>], undefined>, v.DescriptionAction<false | ({
                title?: string | undefined;
                body?: string | undefined;
                labels?: string[] | undefined;
                reviewers?: string[] | undefined;
                assignees?: string[] | undefined;
                draft?: boolean | undefined;
                automerge?: boolean | undefined;
                branch?: string | undefined;
                base?: string | undefined;
                limit?: number | undefined;
                groups?: {
                    [x: string]: {
                        title?: string | undefined;
                        body?: string | undefined;
                        labels?: string[] | undefined;
                        reviewers?: string[] | undefined;
                        assignees?: string[] | undefined;
                        draft?: boolean | undefined;
                        automerge?: boolean | undefined;
                        files: string[];
                        branch?: string | undefined;
                        limit?: number | undefined;
                    } & {
                        [key: string]: never;
                    };
                } | undefined;
            } & {
                [key: string]: never;
            }), string>]>, undefined>;
            readonly commit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ObjectWithRestSchema<{
                readonly message: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly author: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Write \"Name <address>\", on one line.">]>, v.DescriptionAction<string, string>]>, undefined>;
                readonly signoff: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
            }, v.NeverSchema<string>, undefined>, v.DescriptionAction<{
                message?: string | undefined;
                author?: string | undefined;
                signoff?: boolean | undefined;
            } & {
                [key: string]: never;
            }, string>]>, undefined>;
            readonly paused: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
            readonly adopt: v.OptionalSchema<v.SchemaWithPipe<readonly [v.PicklistSchema<["keep", "take"], undefined>, v.DescriptionAction<"keep" | "take", string>]>, undefined>;
            readonly adopt_from: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
            readonly template: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
            readonly surfaces: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
            readonly vendor_presets: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
            readonly credentials: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
            readonly exclude: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
            readonly discover: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ObjectWithRestSchema<{
                readonly in: v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | string[], "The org, user or group to look in: `group` or `<forge>:group`.">]>;
                readonly topics: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly names: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly has: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give the path of a file, such as src/main.go, and no glob.">]>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly except: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
            }, v.NeverSchema<string>, undefined>, v.DescriptionAction<{
                in: string | string[];
                topics?: string[] | undefined;
                names?: string[] | undefined;
                has?: string[] | undefined;
                except?: string[] | undefined;
            } & {
                [key: string]: never;
            }, string>]>, undefined>;
            readonly refresh: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.ObjectWithRestSchema<{
                readonly when: v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.MinLengthAction<string[], 1, "Give at least one.">, v.DescriptionAction<string[], string>]>;
                readonly files: v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.MinLengthAction<string[], 1, "Give at least one.">, v.DescriptionAction<string[], string>]>;
                readonly run: v.SchemaWithPipe<readonly [v.ArraySchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.ExcludesAction<string, "\0", "An argument cannot hold a NUL.">]>, undefined>, v.CheckAction<string[], "Give the program and each argument as an item of its own: no shell splits them.">, v.DescriptionAction<string[], "The program and its arguments. No shell is used.">]>;
                readonly env: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.RegexAction<string, "Give the name of a variable of the job, without a value.">]>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly timeout: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.MaxValueAction<number, 3600, "Give at most 3600.">]>, v.DescriptionAction<number, string>]>, undefined>;
            }, v.NeverSchema<string>, undefined>, undefined>, v.DescriptionAction<({
                when: string[];
                files: string[];
                run: string[];
                env?: string[] | undefined;
                timeout?: number | undefined;
            } & {
                [key: string]: never;
            })[], string>]>, undefined>;
            readonly repos: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnionSchema<[v.StringSchema<undefined>, v.ObjectWithRestSchema<{
                readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly names: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>, v.DescriptionAction<{
                    [x: string]: string;
                }, string>]>, undefined>;
                readonly description: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>, v.RecordSchema<v.StringSchema<undefined>, v.UnionSchema<[v.StringSchema<undefined>, v.ArraySchema<v.StringSchema<undefined>, undefined>], undefined>, undefined>], undefined>, v.DescriptionAction<string | string[] | {
                    [x: string]: string | string[];
                }, string>]>, undefined>;
                readonly readme: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.StringSchema<undefined>, v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>], undefined>, v.DescriptionAction<string | {
                    [x: string]: string;
                }, string>]>, undefined>;
                readonly topics: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly license: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly category: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly website: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly docs_url: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly icon: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.StringSchema<undefined>, undefined>, v.DescriptionAction<{
                    [x: string]: string;
                }, string>]>, undefined>;
                readonly values: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnknownSchema, undefined>, v.DescriptionAction<{
                    [x: string]: unknown;
                }, string>]>, undefined>;
                readonly config: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.StringSchema<undefined>, v.UnknownSchema, undefined>, v.DescriptionAction<{
                    [x: string]: unknown;
                }, string>]>, undefined>;
                readonly pull_request: v.OptionalSchema<v.SchemaWithPipe<readonly [v.UnionSchema<[v.ObjectWithRestSchema<{
                    readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly body: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.MaxLengthAction<string, 5000, "Keep it to 5,000 characters, and link to the rest.">]>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                    readonly reviewers: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                    readonly assignees: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                    readonly draft: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                    readonly automerge: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                    readonly branch: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly base: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly limit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
                    readonly groups: v.OptionalSchema<v.SchemaWithPipe<readonly [v.RecordSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.RegexAction<string, "Name a group with lower-case letters, digits, - and _.">, v.CheckAction<string, "The name \"conflicts\" is taken by the pull request for conflicts.">]>, v.ObjectWithRestSchema<{
                        readonly title: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                        readonly body: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.MaxLengthAction<string, 5000, "Keep it to 5,000 characters, and link to the rest.">]>, v.DescriptionAction<string, string>]>, undefined>;
                        readonly labels: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                        readonly reviewers: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                        readonly assignees: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                        readonly draft: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                        readonly automerge: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                        readonly files: v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], "Globs of the files that get this pull request. The first group that matches wins.">]>;
                        readonly branch: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Give a name that git allows for a branch.">]>, v.DescriptionAction<string, string>]>, undefined>;
                        readonly limit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
                    }, v.NeverSchema<string>, undefined>, undefined>, v.DescriptionAction<{
                        [x: string]: {
                            title?: string | undefined;
                            body?: string | undefined;
                            labels?: string[] | undefined;
                            reviewers?: string[] | undefined;
                            assignees?: string[] | undefined;
                            draft?: boolean | undefined;
                            automerge?: boolean | undefined;
                            files: string[];
                            branch?: string | undefined;
                            limit?: number | undefined;
                        } & {
                            [key: string]: never;
                        };
                    }, string>]>, undefined>;
                }, v.NeverSchema<string>, undefined>, v.LiteralSchema<false, undefined>], undefined>, v.DescriptionAction<false | ({
                    title?: string | undefined;
                    body?: string | undefined;
                    labels?: string[] | undefined;
                    reviewers?: string[] | undefined;
                    assignees?: string[] | undefined;
                    draft?: boolean | undefined;
                    automerge?: boolean | undefined;
                    branch?: string | undefined;
                    base?: string | undefined;
                    limit?: number | undefined;
                    groups?: {
                        [x: string]: {
                            title?: string | undefined;
                            body?: string | undefined;
                            labels?: string[] | undefined;
                            reviewers?: string[] | undefined;
                            assignees?: string[] | undefined;
                            draft?: boolean | undefined;
                            automerge?: boolean | undefined;
                            files: string[];
                            branch?: string | undefined;
                            limit?: number | undefined;
                        } & {
                            [key: string]: never;
                        };
                    } | undefined;
                } & {
                    [key: string]: never;
                }), string>]>, undefined>;
                readonly commit: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ObjectWithRestSchema<{
                    readonly message: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly author: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.CheckAction<string, "Write \"Name <address>\", on one line.">]>, v.DescriptionAction<string, string>]>, undefined>;
                    readonly signoff: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                }, v.NeverSchema<string>, undefined>, v.DescriptionAction<{
                    message?: string | undefined;
                    author?: string | undefined;
                    signoff?: boolean | undefined;
                } & {
                    [key: string]: never;
                }, string>]>, undefined>;
                readonly paused: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
                readonly adopt: v.OptionalSchema<v.SchemaWithPipe<readonly [v.PicklistSchema<["keep", "take"], undefined>, v.DescriptionAction<"keep" | "take", string>]>, undefined>;
                readonly adopt_from: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly at: v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, "The repo's location: `group/name` or `<forge>:group/name`.">]>;
                readonly org: v.OptionalSchema<v.SchemaWithPipe<readonly [v.StringSchema<undefined>, v.DescriptionAction<string, string>]>, undefined>;
                readonly mixins: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly exclude: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
                readonly wave: v.OptionalSchema<v.SchemaWithPipe<readonly [v.SchemaWithPipe<readonly [v.NumberSchema<undefined>, v.IntegerAction<number, "Give a whole number.">, v.MinValueAction<number, 1, "Count from 1.">]>, v.DescriptionAction<number, string>]>, undefined>;
                readonly leave: v.OptionalSchema<v.SchemaWithPipe<readonly [v.BooleanSchema<undefined>, v.DescriptionAction<boolean, string>]>, undefined>;
            }, v.NeverSchema<string>, undefined>], undefined>, undefined>, v.DescriptionAction<{
                [x: string]: string | ({
                    title?: string | undefined;
                    names?: {
                        [x: string]: string;
                    } | undefined;
                    description?: string | string[] | {
                        [x: string]: string | string[];
                    } | undefined;
                    readme?: string | {
                        [x: string]: string;
                    } | undefined;
                    topics?: string[] | undefined;
                    license?: string | undefined;
                    category?: string | undefined;
                    website?: string | undefined;
                    docs_url?: string | undefined;
                    icon?: string | undefined;
                    labels?: {
                        [x: string]: string;
                    } | undefined;
                    values?: {
                        [x: string]: unknown;
                    } | undefined;
                    config?: {
                        [x: string]: unknown;
                    } | undefined;
                    pull_request?: false | ({
                        title?: string | undefined;
                        body?: string | undefined;
                        labels?: string[] | undefined;
                        reviewers?: string[] | undefined;
                        assignees?: string[] | undefined;
                        draft?: boolean | undefined;
                        automerge?: boolean | undefined;
                        branch?: string | undefined;
                        base?: string | undefined;
                        limit?: number | undefined;
                        groups?: {
                            [x: string]: {
                                title?: string | undefined;
                                body?: string | undefined;
                                labels?: string[] | undefined;
                                reviewers?: string[] | undefined;
                                assignees?: string[] | undefined;
                                draft?: boolean | undefined;
                                automerge?: boolean | undefined;
                                files: string[];
                                branch?: string | undefined;
                                limit?: number | undefined;
                            } & {
                                [key: string]: never;
                            };
                        } | undefined;
                    } & {
                        [key: string]: never;
                    }) | undefined;
                    commit?: ({
                        message?: string | undefined;
                        author?: string | undefined;
                        signoff?: boolean | undefined;
                    } & {
                        [key: string]: never;
                    }) | undefined;
                    paused?: boolean | undefined;
                    adopt?: "keep" | "take" | undefined;
                    adopt_from?: string | undefined;
                    at: string;
                    org?: string | undefined;
                    mixins?: string[] | undefined;
                    exclude?: string[] | undefined;
                    wave?: number | undefined;
                    leave?: boolean | undefined;
                } & {
                    [key: string]: never;
                });
            }, string>]>, undefined>;
        }, v.NeverSchema<string>, undefined>, undefined>, v.DescriptionAction<{
            [x: string]: {
                values?: {
                    [x: string]: unknown;
                } | undefined;
                config?: {
                    [x: string]: unknown;
                } | undefined;
                pull_request?: false | ({
                    title?: string | undefined;
                    body?: string | undefined;
                    labels?: string[] | undefined;
                    reviewers?: string[] | undefined;
                    assignees?: string[] | undefined;
                    draft?: boolean | undefined;
                    automerge?: boolean | undefined;
                    branch?: string | undefined;
                    base?: string | undefined;
                    limit?: number | undefined;
                    groups?: {
                        [x: string]: {
                            title?: string | undefined;
                            body?: string | undefined;
                            labels?: string[] | undefined;
                            reviewers?: string[] | undefined;
                            assignees?: string[] | undefined;
                            draft?: boolean | undefined;
                            automerge?: boolean | undefined;
                            files: string[];
                            branch?: string | undefined;
                            limit?: number | undefined;
                        } & {
                            [key: string]: never;
                        };
                    } | undefined;
                } & {
                    [key: string]: never;
                }) | undefined;
                commit?: ({
                    message?: string | undefined;
                    author?: string | undefined;
                    signoff?: boolean | undefined;
                } & {
                    [key: string]: never;
                }) | undefined;
                paused?: boolean | undefined;
                adopt?: "keep" | "take" | undefined;
                adopt_from?: string | undefined;
                template?: string | undefined;
                surfaces?: string[] | undefined;
                vendor_presets?: boolean | undefined;
                credentials?: string | undefined;
                exclude?: string[] | undefined;
                discover?: ({
                    in: string | string[];
                    topics?: string[] | undefined;
                    names?: string[] | undefined;
                    has?: string[] | undefined;
                    except?: string[] | undefined;
                } & {
                    [key: string]: never;
                }) | undefined;
                refresh?: ({
                    when: string[];
                    files: string[];
                    run: string[];
                    env?: string[] | undefined;
                    timeout?: number | undefined;
                } & {
                    [key: string]: never;
                })[] | undefined;
                repos?: {
                    [x: string]: string | ({
                        title?: string | undefined;
                        names?: {
                            [x: string]: string;
                        } | undefined;
                        description?: string | string[] | {
                            [x: string]: string | string[];
                        } | undefined;
                        readme?: string | {
                            [x: string]: string;
                        } | undefined;
                        topics?: string[] | undefined;
                        license?: string | undefined;
                        category?: string | undefined;
                        website?: string | undefined;
                        docs_url?: string | undefined;
                        icon?: string | undefined;
                        labels?: {
                            [x: string]: string;
                        } | undefined;
                        values?: {
                            [x: string]: unknown;
                        } | undefined;
                        config?: {
                            [x: string]: unknown;
                        } | undefined;
                        pull_request?: false | ({
                            title?: string | undefined;
                            body?: string | undefined;
                            labels?: string[] | undefined;
                            reviewers?: string[] | undefined;
                            assignees?: string[] | undefined;
                            draft?: boolean | undefined;
                            automerge?: boolean | undefined;
                            branch?: string | undefined;
                            base?: string | undefined;
                            limit?: number | undefined;
                            groups?: {
                                [x: string]: {
                                    title?: string | undefined;
                                    body?: string | undefined;
                                    labels?: string[] | undefined;
                                    reviewers?: string[] | undefined;
                                    assignees?: string[] | undefined;
                                    draft?: boolean | undefined;
                                    automerge?: boolean | undefined;
                                    files: string[];
                                    branch?: string | undefined;
                                    limit?: number | undefined;
                                } & {
                                    [key: string]: never;
                                };
                            } | undefined;
                        } & {
                            [key: string]: never;
                        }) | undefined;
                        commit?: ({
                            message?: string | undefined;
                            author?: string | undefined;
                            signoff?: boolean | undefined;
                        } & {
                            [key: string]: never;
                        }) | undefined;
                        paused?: boolean | undefined;
                        adopt?: "keep" | "take" | undefined;
                        adopt_from?: string | undefined;
                        at: string;
                        org?: string | undefined;
                        mixins?: string[] | undefined;
                        exclude?: string[] | undefined;
                        wave?: number | undefined;
                        leave?: boolean | undefined;
                    } & {
                        [key: string]: never;
                    });
                } | undefined;
            } & {
                [key: string]: never;
            };
        }, string>]>, undefined>;
        readonly clusters: v.OptionalSchema<v.NeverSchema<"Name this section \"stacks\".">, undefined>;
        readonly exclude: v.OptionalSchema<v.SchemaWithPipe<readonly [v.ArraySchema<v.StringSchema<undefined>, undefined>, v.DescriptionAction<string[], string>]>, undefined>;
    }, v.NeverSchema<string>, undefined>, undefined>;
}, undefined>;
export type Settings = v.InferOutput<typeof configSchema>;
export type ForgeSettings = v.InferOutput<typeof forgeSchema>;
export type RegistrySettings = v.InferOutput<typeof registrySchema>;
export type StackSettings = Fields<typeof stackSchema>;
export type RefreshSettings = v.InferOutput<typeof refreshSchema>[number];
export type DiscoverSettings = Fields<typeof discoverSchema>;
export type EntrySettings = Fields<typeof entrySchema>;
export {};
