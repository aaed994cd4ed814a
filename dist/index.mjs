import bundle from "./index.js";
export const { ReconcileError, audit, blastRadius, checkDrift, compile, configFacts, doctor, explain, explainDest, extract, init, loadConfig, planUpdate, promote, reconcile, renderConfig, resolve, resolveConflicts, resolveValues, roundTripVerify, status, update, writeLock } = bundle.library;
