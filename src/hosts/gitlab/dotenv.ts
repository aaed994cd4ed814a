import { outputVariable } from "./names.js";

/** GitLab refuses a larger dotenv report, and fails the job. */
const DOTENV_BYTES = 5000;

/** A dotenv report of the outputs that it can hold, and the names of the others. It has no quoting or line breaks. */
export function dotenv(outputs: Record<string, string>): { text: string; leftOut: string[] } {
  let text = "";
  const leftOut: string[] = [];
  for (const [name, value] of Object.entries(outputs)) {
    // Later jobs expand variables in these values, and read `$$` as one dollar sign.
    const line = `${outputVariable(name)}=${value.split("$").join("$$")}\n`;
    if (/[\r\n]/.test(value) || Buffer.byteLength(text + line) > DOTENV_BYTES) leftOut.push(name);
    else text += line;
  }
  return { text, leftOut };
}
