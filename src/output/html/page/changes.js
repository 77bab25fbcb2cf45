// A diff: the list of changes, and two panels that follow each other.
/* exported ChangesView */

/**
 * The same for each path that leads to one array.
 * @param {Entry} list
 */
function listKey({ place, form, id }) {
  return place ? `${place.region} ${place.start} ${place.end} ${form.kind}` : `${id}`;
}

class ChangesView {
  /**
   * @param {HTMLElement} section
   * @param {{ summary: string, list: Change[] }} changes
   * @param {Panel[]} panels
   */
  constructor(section, { summary, list }, panels) {
    this.changes = list;
    this.panels = panels;
    section.hidden = false;
    section.style.setProperty("--count", `${list.length}`);
    part(section, "h2", HTMLElement).textContent = summary;
    /** @type {Map<number, number>[]} In each file, the change that a value has. */
    this.changeOf = panels.map(() => new Map());
    /** @type {Map<string, number[]>[]} In each file's arrays, the items that were added, removed or moved. */
    this.strays = panels.map(() => new Map());
    this.list = new ChoiceList(
      part(section, ".list", HTMLElement),
      (index) => this.row(index),
      (index) => this.select(index),
    );
    this.list.resize(list.length);
    panels.forEach((panel, side) => this.connect(panel, side));
  }

  /**
   * Marks the changes in one panel, and has the other follow its selection.
   * @param {Panel} panel
   * @param {number} side
   */
  connect(panel, side) {
    const { marks } = panel.tree;
    const [{ outline }, strays] = [panel.source, this.strays[side]];
    this.changes.forEach(({ kind, sides }, index) => {
      const { value, place } = sides[side];
      if (place) panel.bytes.markDifferent(place);
      if (place) panel.strip.changes.push(place);
      if (value === null) return;
      const { parent, form, index: item } = outline.entry(value);
      if (parent && form.isItem && kind !== "changed") {
        const items = strays.get(listKey(parent)) ?? [];
        strays.set(listKey(parent), items);
        items.push(item);
      }
      this.changeOf[side].set(value, index);
      marks.set(value, `change-${kind}`);
      for (let id = outline.parents[value]; id >= 0 && !marks.has(id); id = outline.parents[id])
        marks.set(id, "holds-change");
    });
    for (const [key, items] of strays)
      strays.set(
        key,
        [...new Set(items)].sort((a, b) => a - b),
      );
    panel.listeners.push(async () => {
      if (!panel.entry) return;
      this.list.mark(this.changeOf[side].get(panel.entry.id) ?? this.list.selected);
      await this.showIn(1 - side, this.twin(panel.entry, side), panel.entry.path);
    });
  }

  /**
   * The same value in the other file.
   * @param {Entry} entry
   * @param {number} side
   */
  twin(entry, side) {
    const { root, outline } = this.panels[1 - side].source;
    /** @type {Entry | null} */
    let twin = root;
    for (const own of entry.lineage) {
      const { sides } = this.changes[this.changeOf[side].get(own.id) ?? -1] ?? {};
      const id = sides?.[1 - side].value;
      if (id !== undefined) twin = id === null ? null : outline.entry(id);
      else if (own.form.name !== null) twin = twin?.child(own.form.isItem ? own.name : own.step) ?? null;
      else twin = twin && this.alignedItem(own, side, twin);
    }
    return twin;
  }

  /**
   * The items that no change has added, removed or moved are in the same order in both files.
   * @param {Entry} item
   * @param {number} side
   * @param {Entry} otherList
   */
  alignedItem(item, side, otherList) {
    const own = this.strays[side].get(listKey(item.parent ?? item)) ?? [];
    const before = firstWhere(own.length, (at) => own[at] >= item.index);
    if (own[before] === item.index) return null;
    let index = item.index - before;
    for (const stray of this.strays[1 - side].get(listKey(otherList)) ?? []) index += Number(stray <= index);
    return otherList.child(index);
  }

  /**
   * Selects in one panel, without the other following.
   * @param {number} side
   * @param {Entry | null} entry
   * @param {string} path
   */
  async showIn(side, entry, path) {
    const panel = this.panels[side];
    if (!entry) return panel.showAbsent(path);
    await panel.takeEntry(entry, null);
    await panel.show(true);
  }

  /** @param {number} index */
  async select(index) {
    const { sides, path } = this.changes[index];
    for (const [side, { value, place }] of sides.entries()) {
      const panel = this.panels[side];
      if (value === null && place) await panel.selectRange(place);
      else await this.showIn(side, value === null ? null : panel.source.outline.entry(value), path || "That range");
    }
    this.onSelect(sides[1].value === null && !sides[1].place ? 0 : 1);
  }

  /** Called with the side that has the change which the user has selected. */
  onSelect = /** @type {(side: number) => void} */ (() => {});

  /** @param {number} index */
  row(index) {
    const { kind, path, text } = this.changes[index];
    const cells = [
      element("span", "note", kind.padEnd(7)),
      element("span", "name", path),
      element("span", "integer", text),
    ];
    return element("div", `row change-${kind}`, ...cells);
  }
}
