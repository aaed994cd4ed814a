import { ReconcileError } from "../../core/errors.js";

const CAUSES: Record<string, [cause: string, hint: string]> = {
  ENOSPC: ["the disk is full", "Free some space, then run again."],
  EDQUOT: ["the disk quota is used up", "Free some space, then run again."],
  EACCES: ["permission denied", "Check its owner and permissions."],
  EPERM: ["permission denied", "Check its permissions, and that no other program holds it open."],
  EROFS: ["the disk is read-only", "Use a directory that can be written."],
  ENOTDIR: ["a file stands where a directory is needed", "Check the path."],
  ENAMETOOLONG: ["a name is too long", "Use a shorter one."],
};

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Turns a failed system call into a `ReconcileError` with a hint. Any other error is returned unchanged. */
export function diskError(action: "read" | "write to", path: string, error: unknown): unknown {
  if (!(error instanceof Error && "syscall" in error)) return error;
  const [cause, hint] = CAUSES[errorCode(error) ?? ""] ?? [error.message, "Run again once that is put right."];
  return new ReconcileError("disk", { message: `Cannot ${action} ${path}: ${cause}.`, hint }, { cause: error });
}

/** Runs `write`, and reports a failed system call as an error about `path`. */
export function writingTo<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw diskError("write to", path, error);
  }
}
