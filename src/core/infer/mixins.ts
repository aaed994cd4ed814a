import { groupBy } from "../collections.js";
import { slugOf } from "../config/anchor.js";
import type { DraftLayer } from "./draft.js";
import type { DraftFile } from "./draft-file.js";
import { stemOf } from "./settings.js";
import { diceCoefficient, mostCommon } from "./similarity.js";

const TOPICS: ReadonlyArray<[topic: string, path: RegExp]> = [
  ["docker", /docker|(^|\/)compose\.ya?ml$/i],
  ["issue-templates", /issue_template/i],
  ["typescript", /tsconfig/],
  ["license", /^licen[cs]e/i],
];

/** What a file is for: a known topic, else the directory or the tool that it is named after. */
function topicOf(path: string): string {
  const known = TOPICS.find(([, pattern]) => pattern.test(path))?.[0];
  if (path.includes("/workflows/")) return `${stemOf(path).replaceAll("_", "-")}-workflow`;
  const [first = ""] = path.replace(/^\.(github|gitlab|gitea|forgejo|config)\//, "").split("/");
  const tool = stemOf(first).replace(/(rc|_config)$/, "");
  return known ?? tool.replaceAll("_", "-");
}

const holdersOf = (files: readonly DraftFile[]) => [...new Set(files.flatMap(({ holders }) => holders))];
const keysOf = (files: readonly DraftFile[]) => new Set(holdersOf(files).map(({ at }) => at));

/** Files go into one mixin if the same repos have them, or nearly the same repos and for the same purpose. */
export function groupIntoMixins(files: readonly DraftFile[]): DraftLayer[] {
  const mixins: Array<{ topic: string; files: DraftFile[] }> = [];
  for (const together of groupBy(files, (file) => [...keysOf([file])].join()).values()) {
    const topic = mostCommon(together.map(({ path }) => topicOf(path))).value || "extras";
    const near = mixins.find(
      (mixin) =>
        mixin.topic === topic &&
        diceCoefficient(keysOf(mixin.files), keysOf(together)) >= 0.7 &&
        !mixin.files.some(({ path }) => together.some((file) => file.path === path)),
    );
    if (near) near.files.push(...together);
    else mixins.push({ topic, files: together });
  }
  const taken = new Set<string>();
  return mixins.map(({ topic, files }) => {
    const repos = holdersOf(files);
    let name = taken.has(topic) ? `${topic}-like-${slugOf(repos[0]?.location ?? "")}` : topic;
    while (taken.has(name)) name += "-2";
    taken.add(name);
    return { name, files, repos };
  });
}
