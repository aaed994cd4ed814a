import * as v from "valibot";
import { ReconcileError } from "../../core/errors.js";
import {
  type Api,
  HttpError,
  isTransient,
  parseResponse,
  retrying,
  type Schema,
  unexpectedResponse,
} from "../http/api.js";
import type { Effect } from "../http/rate-limit.js";

const GraphError = v.object({
  type: v.optional(v.string()),
  message: v.string(),
  /** The field that failed. The rest of the data stands. */
  path: v.nullish(v.array(v.union([v.string(), v.number()]))),
});
type GraphError = v.InferOutput<typeof GraphError>;

const Result = v.object({
  data: v.nullish(v.record(v.string(), v.unknown())),
  errors: v.nullish(v.array(GraphError), []),
});

/** A query that was too much for the server often comes back as a 200. */
const OVERLOAD =
  /time(d )?out|something went wrong|(resource|size) limit|internal server error|exceeds (the limit|max)/i;
/** These errors quote user-chosen names, which could match `OVERLOAD` by accident. */
const REFUSALS = ["NOT_FOUND", "FORBIDDEN", "INSUFFICIENT_SCOPES"];

const isOverload = ({ type = "", message }: GraphError) => !REFUSALS.includes(type) && OVERLOAD.test(message);

export const nodesOf = <T extends v.GenericSchema>(node: T) => v.object({ nodes: v.array(node) });

const PageInfo = v.object({ hasNextPage: v.boolean(), endCursor: v.nullable(v.string()) });
export const pageOf = <T extends v.GenericSchema>(node: T) => v.object({ nodes: v.array(node), pageInfo: PageInfo });

/** The largest page that GitHub and GitLab allow, and the smallest that is worth trying. */
const PAGE_SIZES = { max: 100, min: 25 };

/** Every node of a paginated field, or `undefined` if the field is null. The page size halves after each timeout. */
export async function allNodes<T>(
  readPage: (page: {
    first: number;
    after: string | null;
  }) => Promise<{ nodes: T[]; pageInfo: v.InferOutput<typeof PageInfo> } | undefined>,
): Promise<T[] | undefined> {
  const nodes: T[] = [];
  const next = { first: PAGE_SIZES.max, after: null as string | null };
  const shrink = (error: unknown): never => {
    if (isTransient(error)) next.first = Math.max(PAGE_SIZES.min, next.first / 2);
    throw error;
  };
  for (;;) {
    const page = await retrying(() => readPage(next).catch(shrink));
    if (!page) return undefined;
    nodes.push(...page.nodes);
    if (!page.pageInfo.hasNextPage) return nodes;
    next.after = page.pageInfo.endCursor;
  }
}

/** A GraphQL endpoint, on the host and under the limits of a REST API. */
export class GraphClient {
  constructor(
    private readonly api: Api,
    private readonly url: string,
    private readonly hintFor: (status: number, detail: string) => string | undefined,
  ) {}

  /** Returns the data together with the errors of single fields. Does not retry. */
  async queryPartial(query: string, variables: object, effect: Effect = "read") {
    const { data, errors } = await this.api.ask("POST", this.url, { query, variables }, Result, {
      effect,
      repeat: false,
    });
    const fatal = errors.find((error) => !data || !error.path || isOverload(error));
    if (fatal) throw this.failure(fatal);
    if (!data) throw unexpectedResponse(this.url, "answered with no data");
    return { data, errors };
  }

  /** Throws on any error, and retries transient ones. */
  query<T>(query: string, variables: object, schema: Schema<T>, effect?: Effect): Promise<T> {
    return retrying(() => this.queryOnce(query, variables, schema, effect));
  }

  /** Does not retry, so that the caller can shrink the query first. */
  async queryOnce<T>(query: string, variables: object, schema: Schema<T>, effect?: Effect): Promise<T> {
    const { data, errors } = await this.queryPartial(query, variables, effect);
    if (errors[0]) throw this.failure(errors[0]);
    return this.validate(schema, data);
  }

  validate<T>(schema: Schema<T>, data: unknown): T {
    return parseResponse(schema, data, this.url);
  }

  failure(error: GraphError): ReconcileError {
    const { type, message: detail } = error;
    const message = `${this.url} answered: ${detail.replace(/\.?$/, ".")}`;
    if (/too quickly/i.test(detail)) return new ReconcileError("throttled", { message, hint: "A later run goes on." });
    const status = type === "FORBIDDEN" || type === "INSUFFICIENT_SCOPES" ? 403 : 200;
    return new HttpError({ message, hint: this.hintFor(status, detail) }, status, detail, isOverload(error));
  }
}
