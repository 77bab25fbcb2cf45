// An array as a table that sorts.
/* exported TableView, Sheet, MOST_CELLS, toNumber */

/** @typedef {{ name: string, steps: Step[], kind: Kind, width: number }} Column */

/** The most items that are sorted or plotted. The program gives no more at once. */
const MOST_CELLS = 1 << 18;
const MOST_COLUMNS = 64;
/** The columns are the fields of so many first items. */
const SAMPLED_ITEMS = 32;
/** A longer array in an item gets no column for each of its own items. */
const LONGEST_SPREAD = 4;

/**
 * A cell's number, exact however long it is; NaN where it has none.
 * @param {string} text
 */
function toNumber(text) {
  return /^-?\d{16,}$/.test(text) ? BigInt(text) : text === "" ? NaN : Number(text);
}

/** An array, and the columns of its items. */
class Sheet {
  /**
   * That of the array which the selection is, or lies in, or has as a field.
   * @param {Panel} panel
   * @param {Sheet | null} last
   */
  static async around({ source, entry }, last) {
    const lineage = entry ? [source.root, ...entry.lineage] : [];
    const lists = lineage.filter(({ isList }) => isList);
    const isLast = (/** @type {Entry} */ list) => `${list.route}` === `${last?.route}`;
    const list =
      (entry?.isList ? entry : lists.find(isLast)) ??
      lists.findLast(({ length }) => length > LONGEST_SPREAD) ??
      lists.at(-1) ??
      [...(entry?.children() ?? [])].find(({ isList }) => isList);
    if (last?.source === source && (!list || isLast(list))) return last;
    const found = list ?? (last && (await source.follow(last.route)).entry);
    if (!found?.isList) return null;
    const length = Math.min(found.length, SAMPLED_ITEMS);
    return new Sheet(source, found, await Promise.all(Array.from({ length }, (_, at) => source.childAt(found, at))));
  }

  /**
   * @param {FileSource} source
   * @param {Entry} list
   * @param {(Entry | null)[]} samples
   */
  constructor(source, list, samples) {
    this.source = source;
    this.list = list;
    this.route = list.route;
    /** @type {Map<string, Column>} */
    const columns = new Map();
    /** @type {(entry: Entry, name: string, steps: Step[]) => void} */
    const add = (entry, name, steps) => {
      if (entry.hasChildren && steps.length < 2 && entry.length <= (steps.length > 0 ? LONGEST_SPREAD : 16)) {
        for (const child of entry.children()) {
          const step = child.form.name === null ? child.name : spellName(child.name);
          if (child.form.shown || !entry.form.shown) add(child, name + step, [...steps, child.step]);
        }
        return;
      }
      const column = columns.get(name) ?? {
        name: name.replace(/^\./, "") || "value",
        steps,
        kind: entry.form.kind,
        width: 6,
      };
      column.width = Math.min(32, Math.max(column.width, column.name.length + 2, entry.text.length + 2));
      columns.set(name, column);
    };
    for (const item of samples) if (item) add(item, "", []);
    this.columns = [...columns.values()].slice(0, MOST_COLUMNS);
  }

  /**
   * The number of the item that a value is or lies in, or -1.
   * @param {Entry | null} entry
   */
  itemOf(entry) {
    const route = entry?.route ?? [];
    const index = route[this.route.length];
    return typeof index === "number" && this.route.every((step, at) => step === route[at]) ? index : -1;
  }
}

class TableView {
  /** @param {Panel} panel */
  constructor(panel) {
    this.panel = panel;
    /** @type {Sheet | null} */
    this.sheet = null;
    /** @type {{ name: string, direction: number } | null} */
    this.sorting = null;
    /** @type {number[] | null} The item in each row, if they are sorted. */
    this.order = null;
    this.title = element("div", "tools");
    this.header = element("div", "columns");
    const box = Object.assign(element("div", "list table"), { role: "listbox", tabIndex: 0, ariaLabel: "Items" });
    this.pane = element("div", "pane", this.title, this.header, box);
    this.list = new ChoiceList(
      box,
      (row) => this.row(row),
      (row, target) => this.choose(row, target ? Number(target.dataset.column) : this.column()),
    );
    onKeys(box, ["ArrowLeft", "ArrowRight"], (key) => {
      const column = clamp(this.column() + (key === "ArrowLeft" ? -1 : 1), -1, (this.sheet?.columns.length ?? 0) - 1);
      this.list.mark(Math.max(0, this.list.selected));
      this.header.children[column + 1].scrollIntoView({ block: "nearest", inline: "nearest" });
      return this.choose(this.list.selected, column);
    });
    box.addEventListener("scroll", () => (this.header.scrollLeft = box.scrollLeft));
    this.header.addEventListener("scroll", () => (box.scrollLeft = this.header.scrollLeft));
  }

  async show() {
    const sheet = await Sheet.around(this.panel, this.sheet);
    if (sheet !== this.sheet || !sheet) {
      if (`${sheet?.route}` !== `${this.sheet?.route}`) this.sorting = null;
      this.sheet = sheet;
      await this.arrange();
    }
    const item = sheet?.itemOf(this.panel.entry) ?? -1;
    this.list.mark(this.order?.indexOf(item) ?? item);
  }

  /** The column of the selected value, or -1. */
  column() {
    const [{ sheet }, { entry }] = [this, this.panel];
    if (!sheet || !entry || sheet.itemOf(entry) < 0) return -1;
    return sheet.columns.findIndex(({ steps }) => `${steps}` === `${entry.route.slice(sheet.route.length + 1)}`);
  }

  /** Sorts the rows, and makes the header. */
  async arrange() {
    const { sheet, sorting } = this;
    const sorted = sheet?.columns.find(({ name }) => name === sorting?.name);
    this.order = null;
    if (sheet && sorting && sorted) {
      const cells = await sheet.source.column(sheet.list, sorted.steps, MOST_CELLS, 1);
      const isNumeric = sorted.kind === "integer" || sorted.kind === "float";
      const keys = cells.map((cell) => (isNumeric ? toNumber(cell) : cell.toLowerCase()));
      const isLast = keys.map((key) => Number(key === "" || Number.isNaN(key)));
      this.order = [...keys.keys()].sort(
        (a, b) => isLast[a] - isLast[b] || sorting.direction * (Number(keys[a] > keys[b]) - Number(keys[a] < keys[b])),
      );
    }
    const count = this.order?.length ?? sheet?.list.length ?? 0;
    const part = count < (sheet?.list.length ?? 0) ? `; only the first ${count.toLocaleString("en")} are sorted` : "";
    this.title.textContent = sheet
      ? `${sheet.list.path} · ${counted(sheet.list.length, "item")}${part}`
      : "Select an array";

    const focused = [...this.header.children].indexOf(document.activeElement ?? this.header);
    const heads = (sheet?.columns ?? []).map((column) => {
      const arrow = column === sorted ? (sorting?.direction === 1 ? " ▲" : " ▼") : "";
      return this.sized(
        button(column.name + arrow, `Sort by ${column.name}`, () => this.sortBy(column.name)),
        column.width,
      );
    });
    this.header.replaceChildren(this.sized(element("span", "", sheet ? "item" : ""), this.numberWidth()), ...heads);
    heads[focused - 1]?.focus();
    this.list.spacer.style.width = `${(sheet?.columns ?? []).reduce((sum, { width }) => sum + width, this.numberWidth() + 3)}ch`;
    this.list.resize(count);
  }

  /**
   * Up, then down, then as in the file.
   * @param {string} name
   */
  async sortBy(name) {
    const direction = this.sorting?.name === name ? this.sorting.direction : 0;
    this.sorting = direction < 0 ? null : { name, direction: direction ? -1 : 1 };
    await this.arrange();
    const item = this.sheet?.itemOf(this.panel.entry) ?? -1;
    Object.assign(this.list, { selected: this.order?.indexOf(item) ?? item, followed: -1 }).scroll(0);
  }

  numberWidth() {
    return Math.max(4, `${this.sheet?.list.length}`.length) + 1;
  }

  /**
   * @param {HTMLElement} cell
   * @param {number} width
   */
  sized(cell, width) {
    cell.style.width = `${width}ch`;
    return cell;
  }

  /** @param {number} row */
  async item(row) {
    return (await this.sheet?.source.childAt(this.sheet.list, this.order?.[row] ?? row)) ?? null;
  }

  /** @param {number} row */
  async row(row) {
    const item = await this.item(row);
    const current = row === this.list.selected ? this.column() : -1;
    const cells = (this.sheet?.columns ?? []).map(({ steps, width }, column) => {
      const entry = item?.follow(steps);
      const cell = element("span", entry?.form.kind ?? "", entry ? entry.text || entry.caption.note || "…" : "");
      cell.classList.toggle("current", column === current);
      cell.dataset.column = `${column}`;
      return this.sized(cell, width);
    });
    return element(
      "div",
      "row",
      this.sized(element("span", "offset", `${item?.index ?? ""}`), this.numberWidth()),
      ...cells,
    );
  }

  /**
   * @param {number} row
   * @param {number} column Any that is none selects the whole item.
   */
  async choose(row, column) {
    const item = await this.item(row);
    const cell = item?.follow(this.sheet?.columns[column]?.steps ?? []) ?? item;
    if (cell) await this.panel.select(cell, null, this);
    await this.list.draw();
  }
}
