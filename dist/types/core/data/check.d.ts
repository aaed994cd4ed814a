import * as v from "valibot";
import { type ErrorCode } from "../errors.js";
import { type DataNode, type DataPath } from "./node.js";
/** A map that refuses unknown keys. Unlike `v.strictObject` alone, its issues carry the keys to suggest. */
export declare function strictMap<const Entries extends v.ObjectEntries>(entries: Entries): v.ObjectWithRestSchema<Entries, v.NeverSchema<string>, undefined>;
/** What `strictMap` gives, without the index signature that stands for the refused keys. */
export type Fields<Schema extends {
    entries: v.ObjectEntries;
}> = v.InferOutput<v.ObjectSchema<Schema["entries"], undefined>>;
/** A field with the help text that editors and the reference show. */
export declare function field<const Schema extends v.GenericSchema>(schema: Schema, help: string): v.OptionalSchema<v.SchemaWithPipe<readonly [Schema, v.DescriptionAction<v.InferOutput<Schema>, string>]>, undefined>;
/**
 * Validates `node`, reporting every problem with its file and line. A key with no value counts as absent.
 * `name` is the path that messages give to `node`, where it is a part of a file.
 */
export declare function check<Schema extends v.GenericSchema>(schema: Schema, node: DataNode, code: ErrorCode, name?: DataPath): v.InferOutput<Schema>;
