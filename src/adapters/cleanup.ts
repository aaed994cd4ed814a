const pending = new Set<() => void>();
let isListening = false;

/** The newest goes first, so that git has stopped before its directory is removed. */
function cleanUp(): void {
  for (const task of [...pending].reverse()) task();
  pending.clear();
}

/** We go first and step aside, so that a program or library that counts its listeners never counts ours. */
function listen(signal: NodeJS.Signals): void {
  process.prependOnceListener(signal, () => {
    // Whoever else listens decides whether the signal ends the process.
    if (process.listenerCount(signal) > 0) return void setImmediate(listen, signal);
    cleanUp();
    // A shell stops its loop only for a program that died of the signal.
    process.kill(process.pid, signal);
  });
}

/** Runs `task` if the process exits or is told to stop before the returned function is called. */
export function ifInterrupted(task: () => void): () => void {
  if (!isListening) {
    isListening = true;
    process.on("exit", cleanUp);
    for (const signal of ["SIGINT", "SIGTERM"] as const) listen(signal);
  }
  pending.add(task);
  return () => void pending.delete(task);
}
