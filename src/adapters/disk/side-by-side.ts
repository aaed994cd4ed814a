type Callback = (error?: unknown) => void;

/**
 * Runs `start`, which hands work to Node's thread pool with a callback from `done` for each job. Settles with the first
 * failure, but only once all have ended, so that none is still at work while the caller clears up.
 */
export function sideBySide(start: (done: () => Callback) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    let running = 1;
    let failure: unknown;
    const end: Callback = (error) => {
      failure ||= error;
      if (--running > 0) return;
      if (failure) reject(failure);
      else resolve();
    };
    try {
      start(() => {
        running++;
        return end;
      });
      end();
    } catch (error) {
      end(error);
    }
  });
}
