import { expect, it } from "vitest";
import { withSharedShapes } from "../../scripts/spreads.js";

it("changes only object literals that add to a leading spread", () => {
  const code = '"é😀{...a,b}";const{...r}={...a};[{...{...a,c:3},b:2},{b:2,...a},r]';
  const changed = withSharedShapes("x.js", code);
  expect(changed).toBe('"é😀{...a,b}";const{...r}={...a};[{...null,...{...null,...a,c:3},b:2},{b:2,...a},r]');
});
