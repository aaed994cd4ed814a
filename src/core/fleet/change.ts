export const DEFAULT_BRANCH = "stagefreight-reconcile";
export const DEFAULT_TITLE = "Bring this repo in step with the policy";

const TRAILER = "Stagefreight-Change";

export function commitMessage(subject: string, changeId: string): string {
  return `${subject.trim()}\n\n${TRAILER}: ${changeId}\n`;
}

/** The change that a commit of ours carries. The trailer alone marks a commit as ours. */
export function changeIdOf(message: string): string | undefined {
  return new RegExp(`^${TRAILER}: (\\w+)\\r?$`, "m").exec(message)?.[1];
}
