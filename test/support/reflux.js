import { join } from "node:path";
import { createContext } from "../../src/operations/context.js";
import { readStatus } from "../../src/operations/directory/status.js";
import { updateDirectory } from "../../src/operations/directory/update.js";
import { extract } from "../../src/operations/reflux/extract.js";
import { promote } from "../../src/operations/reflux/promote.js";
import { directoryWith, readFiles, writeFiles } from "./files.js";

const asFile = (content) => (content?.constructor === Object ? `${JSON.stringify(content, null, 2)}\n` : content);
const asFiles = (files) => Object.fromEntries(Object.entries(files).map(([path, content]) => [path, asFile(content)]));

/** `leaf` on its parent `base`, compiled into `app`. A plain object stands for its JSON. */
export async function linked(files, set = {}) {
  const root = directoryWith(
    asFiles({
      "base/treelay.json": { name: "base" },
      "leaf/treelay.json": { name: "leaf", parents: ["../base"] },
      ...files,
    }),
  );
  const warnings = [];
  const env = { ...process.env, TREELAY_CACHE_DIR: directoryWith() };
  const context = (more) => createContext({ cwd: root, env, warn: ({ message }) => warnings.push(message), ...more });
  let copies = 0;
  const project = {
    root,
    warnings,
    write: (changes) => writeFiles(root, asFiles(changes)),
    read: (directory) => readFiles(join(root, directory)),
    everything: () => readFiles(root, { state: true }),
    promote: ({ ask, ...options } = {}) => promote({ dest: "app", ...options }, context({ ask })),
    extract: (options) => extract({ dest: "app", ...options }, context()),
    update: () => updateDirectory({ dest: "app", set }, context()),
    changes: async () => (await readStatus({ dest: "app" }, context())).changes.map((c) => `${c.kind} ${c.path}`),
    /** Compiles the template into a new directory. */
    async compile(values = set, dest = `copy${++copies}`) {
      await updateDirectory({ source: "leaf", dest, set: values }, context());
      return dest;
    },
    fresh: async (values) => project.read(await project.compile(values)),
    /** The message of a promotion that must be refused with nothing written. */
    async refusal(options, operation = project.promote) {
      const before = JSON.stringify(project.everything());
      const error = await operation(options).then(
        () => new Error("It was not refused."),
        (thrown) => thrown,
      );
      if (!error.problems) throw error;
      if (JSON.stringify(project.everything()) !== before) throw new Error(`It wrote files: ${error.message}`);
      return error.message;
    },
  };
  await project.compile(set, "app");
  return project;
}

/** Answers each question with the first choice that holds the next of `answers`, and notes what was asked. */
export function answering(...answers) {
  const ask = async (question) => {
    ask.questions.push(question);
    const answer = answers.shift();
    return question.choices?.find((choice) => choice.includes(answer)) ?? answer;
  };
  ask.questions = [];
  return ask;
}
