import type { Job } from "../../operations/context.js";
import { common } from "../commands/command.js";
import type { Trigger } from "../job/trigger.js";
import type { Input, InputValues } from "./inputs.js";
import { inputsOf, type TaskStep } from "./steps.js";

/** An action and its GitLab component. The manifests and the reference are generated from these rows. */
interface Task {
  summary: string;
  inputs: Record<string, Input>;
  outputs: readonly OutputName[];
  /** The task changes things outside the job, so its component runs only on the default branch. */
  writes?: boolean;
  steps(inputs: InputValues, event: { trigger: Trigger; job: Job }): TaskStep[];
}

export const OUTPUTS = {
  report: "The path of the JSON report.",
  changed: "`true` if anything changed or would change, else `false`.",
  "pull-requests": "The addresses of the open pull requests, as a JSON list.",
  config: "From `render-config`: the effective config, as JSON.",
  facts: "From `render-config`: a JSON map from each fact's name to its value.",
  labels: "From `render-config`: the OCI labels, one `name=value` per line.",
  html: "From `audit-fleet`: the path of the audit's page.",
};
type OutputName = keyof typeof OUTPUTS;
const COMMON_OUTPUTS: OutputName[] = ["report", "changed", "pull-requests"];
const ALL_OUTPUTS = Object.keys(OUTPUTS) as OutputName[];

/** A task that runs one command. */
function task(summary: string, step: TaskStep, more: Partial<Task> = {}): Task {
  const inputs = { ...inputsOf(step), ...more.inputs };
  return { summary, outputs: COMMON_OUTPUTS, steps: () => [step], ...more, inputs };
}

const FLEET = ["path", "only", "shard", "check", "frozen-lockfile"];

const comment: Input = {
  type: "boolean",
  default: true,
  help: "Post a preview on its pull request, as one comment that is edited in place.",
};
const preview = task(
  "Preview what each satellite would get.",
  { command: "governance reconcile", takes: FLEET, sets: () => ({ "dry-run": true }), isPreview: true },
  { inputs: { comment } },
);

const reconcile = task(
  "Open, update and close the pull request in each satellite.",
  { command: "governance reconcile", takes: [...FLEET, "dry-run", "force", "refresh", "dashboard"] },
  { writes: true },
);

const update: Input = {
  type: "boolean",
  default: false,
  help: "When pins have moved, open one pull request that bumps them.",
};
const drift = task(
  "Report the pins whose upstream has moved.",
  {
    command: "lock",
    takes: ["path", "check"],
    sets(inputs) {
      const bump = inputs.update === true && !inputs["dry-run"];
      return { drift: true, update: bump, pr: bump };
    },
  },
  { inputs: { update, "dry-run": { ...common["dry-run"], default: false } }, writes: true },
);

const discrete: Record<string, Task> = {
  "reconcile-dry-run": preview,
  "update-satellite": reconcile,
  "audit-fleet": task(
    "Show who differs from the template and how, and which pull requests are stuck. It writes to no satellite.",
    { command: "governance audit", takes: [...FLEET, "html", "dashboard"] },
    { outputs: [...COMMON_OUTPUTS, "html"] },
  ),
  "lock-drift": drift,
  "resolve-presets": task("Fetch every preset, refresh the cache, and say where each came from.", {
    command: "config presets",
    takes: ["path", "refresh", "dry-run", "check"],
  }),
  "render-config": task(
    "Give later steps the effective config, its facts and its OCI labels.",
    { command: "config render", takes: ["path", "dry-run"] },
    { outputs: [...COMMON_OUTPUTS, "config", "facts", "labels"] },
  ),
  "publish-metadata": task(
    "Show the repo's description, topics, website and README on its forges and registries.",
    { command: "metadata publish", takes: ["path", "dry-run", "check"] },
    { writes: true },
  ),
};

const auto: Task = {
  summary: "Choose by the event: preview, update, or update and check drift.",
  inputs: { ...drift.inputs, ...preview.inputs, ...reconcile.inputs },
  outputs: COMMON_OUTPUTS,
  steps(inputs, event) {
    const { trigger, job } = event;
    const isPolicyPush = trigger === "push" && job.branch !== undefined && job.branch === job.defaultBranch;
    const writes = isPolicyPush || trigger === "manual" || trigger === "schedule";
    const fleet = (writes ? reconcile : preview).steps(inputs, event);
    // All shards share one lock, so only the first checks drift.
    if (trigger !== "schedule" || Number.parseInt(String(inputs.shard ?? 1), 10) !== 1) return fleet;
    return [...fleet, ...drift.steps(inputs, event).map((step) => ({ ...step, key: "lock" }))];
  },
};

const promote = task(
  "Offer this repo's edits to managed files to the policy repo or git layer that produced them, as a pull request.",
  {
    command: "promote",
    takes: ["path", "dry-run", "check", "to", "branch", "absorb", "templatize", "literal"],
    sets: () => ({ pr: true }),
    args: ({ path = ".", files = [] }) => [path, files].flat().map(String),
  },
  {
    inputs: {
      files: { type: "list", help: "For `promote`: the files or directories. Default: every edited managed file." },
    },
  },
);

/** The values of the `command` input. */
export const modes: Record<string, Task> = {
  auto,
  ...discrete,
  update: task("Merge the template's changes into the job's working tree, and push nothing.", {
    command: "update",
    takes: ["path", "dry-run", "check", "set", "to", "adopt", "adopt-from"],
  }),
  promote,
  doctor: task("Check git, the tokens and their rights, and write nothing.", {
    command: "doctor",
    takes: ["path", "only"],
  }),
};

const root: Task = {
  summary: "Keep a fleet of repos in step with a policy repo, through pull requests that keep their own edits.",
  inputs: {
    command: { type: "string", choices: Object.keys(modes), default: "auto", help: "What to do." },
    // Where commands share an input, it is described as `auto` reads it.
    ...Object.assign({}, ...Object.values(modes).map(({ inputs }) => inputs), auto.inputs),
    refresh: {
      type: "boolean",
      default: false,
      help: "In a satellite's own update: run the commands of its stack's `refresh`. For `resolve-presets`: ask the source about pinned presets too.",
    },
    to: {
      type: "string",
      help: "For `update`: the branch, tag, commit or range of the template to follow. For `promote`: the layer.",
    },
  },
  outputs: ALL_OUTPUTS,
  steps: (inputs, event) => modes[String(inputs.command)]?.steps(inputs, event) ?? [],
};

export const ROOT_TASK = "reconcile";
export const tasks: Record<string, Task> = { [ROOT_TASK]: root, ...discrete };
