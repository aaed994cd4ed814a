/** The checks of a doctor's report as `{ "<repo> <check>": status }`, with the next step behind one that has it. */
export function checksOf({ sections }) {
  const rows = sections.flatMap(({ id, checks }) =>
    checks.map(({ at = id, check, status, hint }) => [
      `${at ?? ""} ${check}`.trim(),
      hint ? `${status}: ${hint}` : status,
    ]),
  );
  return Object.fromEntries(rows);
}
