export { visibilityOf } from "../access/visibility.js";
