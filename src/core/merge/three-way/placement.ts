import { groupBy } from "../../collections.js";
import { once } from "../../memo.js";
import { nameOf } from "../document/identity.js";
import { type Item, isCollection } from "../document/model.js";
import { hasComment } from "../document/trivia.js";
import { fingerprint } from "../document/value.js";
import type { Side, Sides } from "../text/lines.js";
import { rivalsAmong } from "./incompatible.js";
import {
  type Addition,
  clashesAmong,
  continuesRemoved,
  isLeftBehind,
  isOutOfOrder,
  type Precedence,
  precedenceAt,
} from "./precedence.js";
import { type CompareItems, sortOrder } from "./sorted.js";

/** An item of a merged collection, with its versions. */
export interface MergedRow extends Sides<Item | undefined> {
  id: string;
  item: Item;
}

const adderOf = ({ base, repo, template }: MergedRow) =>
  base || (repo && template) ? undefined : repo ? "repo" : "template";

/** Says where the items that the two sides added to one collection go, and which of them cannot stand together. */
export class Placement {
  readonly #precedence: Precedence | undefined;
  readonly #sortOrder: () => CompareItems | undefined;

  constructor(
    pointer: string,
    readonly holder: Item,
    readonly items: Sides<Item[]>,
  ) {
    this.#precedence = precedenceAt(pointer, holder, items);
    this.#sortOrder = once(() => (this.#precedence ? undefined : sortOrder(pointer, items)));
  }

  /** For two items added in one place. Below zero puts the repo's first. */
  compare(repo: Item, template: Item, hasBase: boolean): number {
    const rank = this.#precedence?.rank;
    const order = rank ? rank(repo) - rank(template) : this.#sortOrder()?.(repo, template);
    // A map that the repo wrote on its own keeps its start, such as a package's `name`, and gains keys below.
    return order || (hasBase || repo.key === undefined ? 0 : -1);
  }

  /** Whether a new item has lost the neighbours that it was written for. */
  isOutOfOrder(rows: readonly MergedRow[], ids: Sides<readonly string[]>): boolean {
    if (this.holder.value.kind === "list" && continuesRemoved(this.items, ids)) return true;
    const merged = rows.map(({ id }) => id);
    return (
      this.#precedence !== undefined &&
      (isOutOfOrder(merged, ids) || (this.holder.key === "steps" && isLeftBehind(ids)))
    );
  }

  /** The items to write. `choose` is asked about two that cannot both stay. */
  settle(merged: readonly MergedRow[], choose: (repo: Item, template: Item) => Side): Item[] {
    const rows = this.#precedence?.mayMove ? this.#withOverridesLast(merged, this.#precedence) : merged;
    const dropped = new Set<Item>();
    const decide = (repo: Item, template: Item) => {
      const side = choose(repo, template);
      if (side !== "repo") dropped.add(repo);
      if (side !== "template") dropped.add(template);
    };
    if (this.#precedence) {
      for (const [repo, template] of clashesAmong(this.#additions(rows), this.#precedence))
        decide(repo.item, template.item);
    }
    const addedBy = (side: Side) => rows.filter((row) => adderOf(row) === side).map(({ item }) => item);
    for (const [repo, template] of rivalsAmong(addedBy("repo"), addedBy("template"))) decide(repo, template);
    if (this.holder.value.kind === "list" && rows.some(adderOf)) {
      for (const [, copy] of this.#duplicates(rows, fingerprint)) dropped.add(copy.item);
      const remaining = rows.filter(({ item }) => !dropped.has(item));
      for (const [first, second] of this.#duplicates(remaining, nameOf)) {
        const isOurs = first.repo && nameOf(first.repo.value) === nameOf(first.item.value);
        if (isOurs) decide(first.item, second.item);
        else decide(second.item, first.item);
      }
    }
    const items = rows.map(({ item }) => item).filter((item) => !dropped.has(item));
    const isPlain = ({ key, before }: Item) => key !== undefined && !hasComment(before) && !before.includes("\n\n");
    const order = items.every(isPlain) && this.#sortOrder();
    return order ? items.sort(order) : items;
  }

  /** Moves a rule of the repo's below the template's new one that would undo it, if it passes no other that it affects. */
  #withOverridesLast(merged: readonly MergedRow[], precedence: Precedence): MergedRow[] {
    const rows = [...merged];
    const clashes = clashesAmong(this.#additions(rows), precedence);
    const indexOf = ({ item }: Addition) => rows.findIndex((row) => row.item === item);
    for (const [own, general] of clashes.toReversed()) {
      const [from, to] = [indexOf(own), indexOf(general)];
      const isPassed = rows.slice(from + 1, to).every(({ item }) => !precedence.clash?.(own, { ...general, item }));
      if (from < to && isPassed) rows.splice(to, 0, ...rows.splice(from, 1));
    }
    return rows;
  }

  #additions(rows: readonly MergedRow[]): Addition[] {
    let gap = 0;
    return rows.flatMap((row) => {
      const side = adderOf(row);
      if (!side) gap++;
      return side ? { item: row.item, side, gap, isLast: row[side] === this.items[side].at(-1) } : [];
    });
  }

  /** Items that the merge has more often than either side: one side added what the other edited an item into. */
  #duplicates(rows: readonly MergedRow[], identity: typeof nameOf): Array<[MergedRow, MergedRow]> {
    const nameFor = ({ value }: Item) => (isCollection(value) ? identity(value) : undefined);
    const sides = once(() => [this.items.repo, this.items.template].map((items) => groupBy(items, nameFor)));
    return [...groupBy(rows, ({ item }) => nameFor(item))].flatMap(([name, alike]) => {
      if (name === undefined || alike.length < 2) return [];
      const allowed = Math.max(1, ...sides().map((groups) => groups.get(name)?.length ?? 0));
      return alike.slice(allowed).map((row): [MergedRow, MergedRow] => [alike[0] as MergedRow, row]);
    });
  }
}
