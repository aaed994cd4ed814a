import * as v from "valibot";
import { type Api, ignoreStatus } from "../../http/api.js";
import type { Progress } from "../forge.js";
import { checksOf, type ProgressQuery, utc } from "../progress.js";

const Pull = v.object({ created_at: v.string(), head: v.object({ sha: v.string() }) });
const Combined = v.object({ state: v.string(), statuses: v.nullish(v.array(v.unknown())) });

export async function giteaProgress(api: Api, { address, number }: ProgressQuery): Promise<Progress> {
  const repo = `/repos/${address.path}`;
  const { created_at, head } = await api.get(`${repo}/pulls/${number}`, Pull);
  const combined = await api.get(`${repo}/commits/${head.sha}/status?limit=50`, Combined).catch(ignoreStatus(403, 404));
  // Gitea reports a commit with no status at all as pending.
  return {
    opened: utc(created_at),
    checks: combined && checksOf(combined.statuses?.length ? combined.state : undefined),
  };
}
