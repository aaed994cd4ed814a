import bundle from "./index.js";
export const { ReconcileError, blastRadius, checkDrift, compile, configFacts, doctor, explain, explainDest, extract, init, loadConfig, planUpdate, promote, reconcile, renderConfig, resolve, resolveValues, roundTripVerify, status, update, writeLock } = bundle.library;
