export const KEEP = "Keep this repo's";
export const TAKE = "Take the policy's";

/** The text of a pull request after a click on one of a file's boxes. */
export function tick(body, path, label, sign = "x") {
  const heading = body.indexOf(`#### \`${path}\``);
  const box = body.indexOf(`\n- [ ] ${label}`, heading);
  if (heading < 0 || box < 0) throw new Error(`No box "${label}" for ${path} in:\n${body}`);
  return `${body.slice(0, box + 4)}${sign}${body.slice(box + 5)}`;
}
