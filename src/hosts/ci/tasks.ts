import type { Job } from "../../operations/context.js";
import type { Input, InputValues } from "./inputs.js";
import type { Trigger } from "./runner.js";
import { inputsOf, type Step } from "./steps.js";

/** An action and its GitLab component. The manifests and the reference are generated from these rows. */
export interface Task {
  summary: string;
  inputs: Record<string, Input>;
  outputs: readonly OutputName[];
  /** It changes things outside the job, so its component runs on the default branch only. */
  writes?: boolean;
  steps(inputs: InputValues, event: { trigger: Trigger; job: Job }): Step[];
}

export const OUTPUTS = {
  report: "The path of the JSON report.",
  changed: "`true` if anything changed or would change, else `false`.",
  "pull-requests": "The addresses of the open pull requests, as a JSON list.",
};
type OutputName = keyof typeof OUTPUTS;
const COMMON_OUTPUTS: OutputName[] = ["report", "changed", "pull-requests"];

const FLEET = ["path", "only", "check"];
const preview: Step = { command: "governance reconcile", takes: FLEET, sets: { "dry-run": true }, isPreview: true };
const reconcile: Step = { command: "governance reconcile", takes: [...FLEET, "dry-run"] };

const comment: Input = {
  type: "boolean",
  default: true,
  help: "Post a preview on its pull request, as one comment that is edited in place.",
};

/** A task that always runs the same steps. */
function fixed(summary: string, steps: Step[], more: Partial<Task> = {}): Task {
  const inputs = Object.assign({}, ...steps.map(inputsOf), more.inputs);
  return { summary, outputs: COMMON_OUTPUTS, steps: () => steps, ...more, inputs };
}

const discrete = {
  "reconcile-dry-run": fixed("Preview what each satellite would get.", [preview], { inputs: { comment } }),
  "update-satellite": fixed("Open, update and close the pull request in each satellite.", [reconcile], {
    writes: true,
  }),
} satisfies Record<string, Task>;

const auto: Task = {
  summary: "Choose by the event: preview, update, or update and check drift.",
  inputs: {},
  outputs: COMMON_OUTPUTS,
  steps(_, { trigger, job }) {
    const isPolicyPush = trigger === "push" && job.branch !== undefined && job.branch === job.defaultBranch;
    return [isPolicyPush || trigger === "manual" || trigger === "schedule" ? reconcile : preview];
  },
};

/** The values of the `command` input. */
export const modes: Record<string, Task> = {
  auto,
  ...discrete,
  update: fixed("Merge the template's changes into the job's working tree, and push nothing.", [
    { command: "update", takes: ["path", "dry-run", "set", "to", "adopt"] },
  ]),
};

const root: Task = {
  summary: "Keep a fleet of repos in step with a policy repo, through pull requests that keep their own edits.",
  inputs: {
    command: { type: "string", choices: Object.keys(modes), default: "auto", help: "What to do." },
    ...Object.assign({}, ...Object.values(modes).map(({ inputs }) => inputs)),
  },
  outputs: Object.keys(OUTPUTS) as OutputName[],
  steps: (inputs, event) => modes[String(inputs.command)]?.steps(inputs, event) ?? [],
};

export const ROOT_TASK = "reconcile";
export const tasks: Record<string, Task> = { [ROOT_TASK]: root, ...discrete };
