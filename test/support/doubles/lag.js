/**
 * A forge's background jobs, with no clock. `isLate(job)` is true the first `lag` times that it is asked about a job,
 * so a client has to ask again, and a test need not wait.
 */
export function backgroundJobs(lag) {
  const asked = new Map();
  return (job) => asked.set(job, (asked.get(job) ?? 0) + 1).get(job) <= lag;
}
