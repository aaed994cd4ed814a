export { byPath, compareText } from "./collections.js";
