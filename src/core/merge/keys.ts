export { keyValues, type TakenKeys, takeKeys } from "./patch.js";
