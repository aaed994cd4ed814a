import { squeeze } from "../../core/text.js";
import type { HttpResponse } from "./send.js";

/** `undefined` if it is not JSON. */
export function jsonOf({ text }: HttpResponse): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function sentences(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(sentences);
  if (typeof value !== "object" || value === null) return [];
  const entries = Object.entries(value);
  const told = entries.filter(([key]) => /^(message|errors?|error_description|detail)$/.test(key));
  if (told.length > 0) return told.flatMap(([, inner]) => sentences(inner));
  // Rails lists the faults of each field under its name, as in `{ "title": ["is missing"] }`.
  return entries.flatMap(([key, inner]) =>
    sentences(inner).map((each) => (Array.isArray(inner) ? `${key} ${each}` : each)),
  );
}

/** The message of an error response, wherever in the JSON the service put it. An HTML error page yields "". */
export function errorDetail(response: HttpResponse): string {
  const json = jsonOf(response);
  const plain = response.text.trimStart().startsWith("<") ? "" : response.text;
  return squeeze(json === undefined ? plain : sentences(json).join(": ")).slice(0, 300);
}

/** GitHub does not document its GraphQL rate limit error, so the type, the message and the header are all checked. */
function isGraphLimit(response: HttpResponse, retryAfter: string): boolean {
  const { errors } = Object(response.text.length < 2000 && jsonOf(response)) as { errors?: unknown };
  if (!Array.isArray(errors)) return false;
  // NOT_FOUND quotes a name, which may hold any words.
  return errors.some((each) => each?.type !== "NOT_FOUND" && (retryAfter || /rate.limit/i.test(JSON.stringify(each))));
}

/** How long to wait, if the response is a rate limit. GitHub sends those as 403, as 422, and from GraphQL as 200. */
export function rateLimitWait(response: HttpResponse, blindWaitMs: number): number | undefined {
  const { status, headers, text } = response;
  const header = (name: string) => String(headers[name] ?? headers[`x-${name}`] ?? "");
  const retryAfter = header("retry-after");
  const isSpent = header("ratelimit-remaining") === "0";
  const isLimit =
    status === 429 ||
    (status === 403 && (retryAfter || isSpent || /rate limit|abuse detection/i.test(text))) ||
    (status === 503 && retryAfter) ||
    (status === 422 && /submitted too quickly/i.test(text)) ||
    (status === 200 && isGraphLimit(response, retryAfter));
  if (!isLimit) return undefined;
  // The server's clock set these times, and a runner's may differ from it.
  const now = Date.parse(header("date")) || Date.now();
  let wait = Number.NaN;
  if (retryAfter) wait = Number(retryAfter) >= 0 ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - now;
  else if (isSpent) wait = Number(header("ratelimit-reset")) * 1000 - now;
  return wait >= 0 ? wait : blindWaitMs;
}
