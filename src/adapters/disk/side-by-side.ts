/** Enough to keep Node's threads busy, and far below any limit on open files. */
const AT_ONCE = 48;

/** Works on several items at once. After a failure none is begun, and none is still at work when it is thrown. */
export async function sideBySide<T>(items: readonly T[], work: (item: T, index: number) => Promise<void>) {
  let next = 0;
  const lanes = Array.from({ length: Math.min(AT_ONCE, items.length) }, async () => {
    try {
      while (next < items.length) await work(items[next] as T, next++);
    } finally {
      next = items.length;
    }
  });
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
}
