const pending = new Set<() => void>();
let isListening = false;

/** The newest goes first, so that git has stopped before its directory is removed. */
function cleanUp(): void {
  for (const task of [...pending].reverse()) task();
  pending.clear();
}

function onSignal(signal: NodeJS.Signals): void {
  // A program that has its own listener decides whether the signal ends it.
  if (process.listenerCount(signal) > 1) return;
  cleanUp();
  // Dying of the signal, where an exit status would do, is what makes a shell stop its loop.
  process.off(signal, onSignal).kill(process.pid, signal);
}

/** Runs `task` if the process exits or is told to stop before the returned function is called. */
export function ifInterrupted(task: () => void): () => void {
  if (!isListening) {
    isListening = true;
    process.on("exit", cleanUp);
    // First in line, since a `once` listener is no longer counted after its turn.
    for (const signal of ["SIGINT", "SIGTERM"] as const) process.prependListener(signal, onSignal);
  }
  pending.add(task);
  return () => void pending.delete(task);
}
