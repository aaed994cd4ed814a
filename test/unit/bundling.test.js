import { runInNewContext } from "node:vm";
import { expect, it } from "vitest";
import { withLazyChunks } from "../../scripts/lazy-chunks.js";
import { withSharedShapes } from "../../scripts/spreads.js";

it("changes only object literals that add to a leading spread", () => {
  const code = '"é😀{...a,b}";const{...r}={...a};[{...{...a,c:3},b:2},{b:2,...a},r]';
  const changed = withSharedShapes("x.js", code);
  expect(changed).toBe('"é😀{...a,b}";const{...r}={...a};[{...null,...{...null,...a,c:3},b:2},{b:2,...a},r]');
});

it("loads a lazy chunk when an export is read, and not with its importer", () => {
  const loaded = [];
  const exportsIn = (id) => (loaded.includes(id * 10) ? { id } : undefined);
  const load = (chunk) => loaded.push(chunk);
  const context = { __webpack_require__: Object.assign(exportsIn, { e: load, f: { require: load } }) };
  const code = `Promise.all([__webpack_require__.e(10), __webpack_require__.e(20), __webpack_require__.e(30)]);
    [__webpack_require__(1), __webpack_require__(2), __webpack_require__.bind(__webpack_require__, 3)]`;
  const lazy = new Map([
    [2, 20],
    [3, 30],
  ]);
  const [eager, imported, importDynamically] = runInNewContext(withLazyChunks(code, lazy), context);
  expect([eager.id, loaded]).toEqual([1, [10]]);
  expect([imported.id, importDynamically().id, loaded]).toEqual([2, 3, [10, 20, 30]]);
});
