// The names that a component's YAML and the code that it runs must agree on.

const constantCase = (name: string) => name.toUpperCase().replaceAll("-", "_");

/** Inputs have a prefix of their own, or one job's dotenv outputs would become the next job's inputs. */
export const inputVariable = (input: string) => `STAGEFREIGHT_INPUT_${constantCase(input)}`;
export const outputVariable = (output: string) => `STAGEFREIGHT_${constantCase(output)}`;

export const artifactDirectory = (jobName: string) => `stagefreight-reports/${jobName}`;
export const CODE_QUALITY_FILE = "code-quality.json";
export const DOTENV_FILE = "outputs.env";
