import { ReconcileError } from "../../core/errors.js";
import { type Api, HttpError, type RequestOptions, retrying } from "../http/api.js";

export interface GraphError {
  type?: string;
  message: string;
  /** The field that failed. The rest of the data stands. */
  path?: Array<string | number>;
}

/** A query that was too much for the server often comes back as a 200. */
const OVERLOAD = /time(d )?out|something went wrong|resource limits|internal server error|exceeds the limit/i;

/** A GraphQL endpoint, on the host and under the limits of a REST API. */
export class Graph {
  constructor(
    private readonly api: Api,
    private readonly url: string,
    private readonly remedy: (status: number, detail: string) => string | undefined,
  ) {}

  /** The data, with the errors of single fields beside it. */
  partial<T>(query: string, variables: object, { effect = "read", repeat = true }: RequestOptions = {}) {
    const once = async () => {
      type Result = { data?: T | null; errors?: GraphError[] };
      const options = { effect, repeat: false };
      const { data, errors = [] } = await this.api.request<Result>("POST", this.url, { query, variables }, options);
      const fatal = errors.find(({ path, message }) => !data || !path || OVERLOAD.test(message));
      if (fatal || !data) throw this.failure(fatal ?? { message: "no data" });
      return { data, errors };
    };
    return repeat ? retrying(once) : once();
  }

  async whole<T>(query: string, variables: object, options?: RequestOptions): Promise<T> {
    const { data, errors } = await this.partial<T>(query, variables, options);
    if (errors[0]) throw this.failure(errors[0]);
    return data;
  }

  failure({ type, message: detail }: GraphError): ReconcileError {
    const message = `${this.url} answered: ${detail.replace(/\.?$/, ".")}`;
    if (/too quickly/i.test(detail)) return new ReconcileError("throttled", { message, hint: "A later run goes on." });
    const status = type === "FORBIDDEN" || type === "INSUFFICIENT_SCOPES" ? 403 : 200;
    return new HttpError({ message, hint: this.remedy(status, detail) }, status, detail, OVERLOAD.test(detail));
  }
}
