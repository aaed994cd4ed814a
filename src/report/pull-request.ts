import type { UpdatePlan } from "../core/update/plan.js";
import { code, link, paragraphs, table } from "./markdown.js";

export function pullRequestBody(change: { policyUrl: string; changeId: string; plan: UpdatePlan }): string {
  const { files, conflicts } = change.plan;
  return paragraphs(
    `This brings the repo in step with its ${link("policy", change.policyUrl.replace(/\.git$/, ""))}.`,
    conflicts.length > 0 && `**Resolve before merging:** ${conflicts.map(code).join(", ")}`,
    table(
      ["File", "Change", "From"],
      files.map((file) => [code(file.path), file.change, code(file.layer)]),
    ),
    `<!-- stagefreight-change: ${change.changeId} -->`,
  );
}
