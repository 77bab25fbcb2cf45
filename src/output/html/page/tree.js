// The tree of values. It keeps only what is open, so its size does not depend on the file's.
/* exported TreeView */

/** Levels are opened at the start while the tree stays within this many rows. */
const OPENING_ROWS = 100;
const LONGEST_PREVIEW = 100;
/** The tree indents by one level for each so many pixels of its width, and no further. */
const WIDTH_PER_LEVEL = 48;

/**
 * @typedef {Map<Step, Opened>} OpenedMap
 * @typedef {{ isOpen: boolean, inside: OpenedMap }} Opened What the user has opened. It outlasts a source.
 * @typedef {object} Branch An open value.
 * @property {Entry} entry
 * @property {Branch | null} parent
 * @property {number} position Among its siblings.
 * @property {number} rows How many rows it has below its own.
 * @property {Branch[]} open Its open children, in order.
 * @property {Opened} opened
 * @typedef {{ entry: Entry, depth: number, isOpen: boolean }} TreeRow
 */

/** Which value is in which row. */
class Branches {
  /**
   * @param {Source} source
   * @param {Opened} opened
   */
  static async grow(source, opened) {
    const branches = new Branches(source, opened);
    await branches.fill(branches.root);
    return branches;
  }

  /**
   * @param {Source} source
   * @param {Opened} opened
   */
  constructor(source, opened) {
    this.source = source;
    /** @type {Branch} */
    this.root = { entry: source.root, parent: null, position: 0, rows: 0, open: [], opened };
  }

  /**
   * @param {Branch | null} branch
   * @param {number} rows
   */
  addRows(branch, rows) {
    for (; branch; branch = branch.parent) branch.rows += rows;
  }

  /**
   * Gives a new branch its rows, and opens what was open in it.
   * @param {Branch} branch
   */
  async fill(branch) {
    const count = await this.source.countChildren(branch.entry);
    this.addRows(branch, count);
    const steps = [...branch.opened.inside].filter(([, { isOpen }]) => isOpen).map(([step]) => step);
    await Promise.all(steps.map((step) => this.openChild(branch, step)));
  }

  /**
   * @param {Branch} parent
   * @param {Step} step
   * @returns {Promise<Branch | null>}
   */
  async openChild(parent, step) {
    const child = await this.source.child(parent.entry, step);
    if (!child?.entry.hasChildren) return null;
    const at = firstWhere(parent.open.length, (index) => parent.open[index].position >= child.position);
    if (parent.open[at]?.position === child.position) return parent.open[at];
    const opened = parent.opened.inside.get(step) ?? { isOpen: true, inside: new Map() };
    parent.opened.inside.set(step, Object.assign(opened, { isOpen: true }));
    const branch = { ...child, parent, rows: 0, open: [], opened };
    parent.open.splice(at, 0, branch);
    await this.fill(branch);
    return branch;
  }

  /**
   * Opens a value and all that hold it.
   * @param {Step[]} route
   */
  async open(route) {
    let branch = /** @type {Branch | null} */ (this.root);
    for (const step of route) branch &&= await this.openChild(branch, step);
    return branch;
  }

  /** @param {Step[]} route */
  async close(route) {
    const branch = await this.open(route);
    if (!branch?.parent) return;
    branch.opened.isOpen = false;
    branch.parent.open.splice(branch.parent.open.indexOf(branch), 1);
    this.addRows(branch.parent, -branch.rows);
  }

  /** Opens whole levels while the tree stays short. */
  async openFirstLevels() {
    const { source } = this;
    for (let level = [this.root]; level.length > 0 && this.root.rows < OPENING_ROWS;) {
      const holders = [];
      for (const parent of level) {
        for (let at = 0, entry; at < parent.rows && (entry = await source.childAt(parent.entry, at)); at++) {
          if (entry.hasChildren && entry.form.shown) holders.push({ parent, entry });
        }
      }
      const counts = await Promise.all(holders.map(({ entry }) => source.countChildren(entry)));
      if (counts.reduce((sum, count) => sum + count, this.root.rows) >= OPENING_ROWS) return;
      const next = await Promise.all(holders.map(({ parent, entry }) => this.openChild(parent, entry.step)));
      level = next.filter((branch) => branch !== null);
    }
  }

  /**
   * Opens all that hold a value, and gives its row.
   * @param {Step[]} route
   */
  async rowOf(route) {
    let parent = await this.open(route.slice(0, -1));
    const child = parent && route.length > 0 ? await this.source.child(parent.entry, route[route.length - 1]) : null;
    let row = 0;
    for (let position = child?.position ?? -1; child && parent; { position, parent } = parent) {
      row = parent.open.reduce((sum, open) => sum + (open.position < position ? open.rows : 0), row + 1 + position);
    }
    return row;
  }

  /**
   * @param {number} row
   * @returns {Promise<TreeRow | null>}
   */
  async at(row) {
    descend: for (let branch = this.root, depth = 0; ; depth++) {
      if (row-- === 0) return { entry: branch.entry, depth, isOpen: true };
      for (const open of branch.open) {
        if (row < open.position) break;
        if (row <= open.position + open.rows) {
          [branch, row] = [open, row - open.position];
          continue descend;
        }
        row -= open.rows;
      }
      const entry = await this.source.childAt(branch.entry, row);
      return entry && { entry, depth: depth + 1, isOpen: false };
    }
  }
}

/**
 * The text of the link of a pointer, a reference or bytes that hold a format.
 * @param {Entry} entry
 * @param {FileSource} source
 */
function linkText({ referent, form, slot, place }, source) {
  if (referent) return "↑ go there";
  if (form.kind === "content" && source instanceof LiveSource) return "open";
  if (!slot || !place) return "";
  if (slot.region !== place.region) return `→ ${source.spell(place)}`;
  return slot.start === place.start ? "" : `→ 0x${hex(place.start)}`;
}

/**
 * The first things inside a closed value.
 * @param {Entry} entry
 */
function preview(entry) {
  let [preview, count] = ["", 0];
  for (const child of entry.children()) {
    if (preview.length > LONGEST_PREVIEW) return `${preview}, …`;
    const [{ name, shown }, text] = [child.form, child.text || "…"];
    if (name === null && text === "…") return preview;
    if (shown) preview += `${preview && ", "}${name === null ? "" : `${name}: `}${text}`;
    count++;
  }
  return count < entry.length ? `${preview}, …` : preview;
}

class TreeView {
  /**
   * @param {HTMLElement} box
   * @param {Panel} panel
   */
  constructor(box, panel) {
    this.panel = panel;
    this.branches = new Branches(panel.source, { isOpen: true, inside: new Map() });
    /** The row that the keys start from. */
    this.current = 0;
    this.isHighlighted = true;
    /** @type {Map<number, string>} The class of each value that a diff marks. */
    this.marks = new Map();
    this.list = new List(
      box,
      (indexes) => this.rows(indexes),
      (row, target, event) => this.click(row, target, event),
    );
    onKeys(box, [...LIST_KEYS, "ArrowLeft", "ArrowRight", "Enter", " "], (key) => this.press(key));
  }

  /**
   * Shows the panel's source, with the same values open.
   * @param {boolean} isFirst
   */
  async adopt(isFirst) {
    const isUntouched = isFirst || this.branches.root.rows === 0;
    this.branches = await Branches.grow(this.panel.source, this.branches.root.opened);
    if (isUntouched) await this.branches.openFirstLevels();
  }

  /**
   * @param {Entry | null} entry
   * @param {boolean} isRevealed
   */
  async show(entry, isRevealed) {
    if (entry) this.current = await this.branches.rowOf(entry.route);
    this.isHighlighted = entry !== null;
    this.current = Math.min(this.current, this.branches.root.rows);
    this.list.resize(this.branches.root.rows + 1);
    if (entry && isRevealed) this.list.reveal(this.current);
  }

  /** @param {TreeRow} row */
  async toggle({ entry, isOpen }) {
    await (isOpen ? this.branches.close(entry.route) : this.branches.open(entry.route));
    await this.panel.select(entry);
  }

  /**
   * @param {number} index
   * @param {HTMLElement} target
   * @param {MouseEvent} event
   */
  async click(index, target, event) {
    const row = await this.branches.at(index);
    if (!row) return;
    const isAgain = index === this.current && this.isHighlighted;
    if (target instanceof HTMLAnchorElement) await this.panel.follow(row.entry);
    else if (row.entry.hasChildren && (target.matches(".toggle") || isAgain)) await this.toggle(row);
    else if (isAgain && event.detail === 2) await this.panel.onEdit(row.entry);
    else await this.panel.select(row.entry);
  }

  /** @param {string} key */
  async press(key) {
    const { panel, branches, current } = this;
    const row = await branches.at(LIST_KEYS.includes(key) ? this.list.moved(key, current) : current);
    if (!row) return;
    const { entry, isOpen } = row;
    if (LIST_KEYS.includes(key)) await panel.select(entry);
    else if (key === "Enter" && linkText(entry, panel.source)) await panel.follow(entry);
    else if (key === "ArrowRight" && isOpen) await this.press("ArrowDown");
    else if (key === "ArrowLeft" && !isOpen) await panel.select(entry.parent ?? entry);
    else if (entry.hasChildren) await this.toggle(row);
    else if (key === "Enter") await panel.onEdit(entry);
  }

  /** @param {number[]} indexes */
  async rows(indexes) {
    const rows = await Promise.all(indexes.map((index) => this.branches.at(index)));
    // Where all rows lie deep, the levels that they share take no room.
    const depths = rows.flatMap((row) => (row ? [row.depth] : []));
    const levels = Math.ceil(this.list.box.clientWidth / WIDTH_PER_LEVEL);
    const shared = clamp(Math.max(...depths) - levels, 0, Math.min(...depths));
    return rows.map((row, at) =>
      row ? this.row(row, Math.min(row.depth - shared, levels), indexes[at] === this.current) : element("div", "row"),
    );
  }

  /**
   * @param {TreeRow} row
   * @param {number} indent
   * @param {boolean} isCurrent
   */
  row({ entry, depth, isOpen }, indent, isCurrent) {
    const { source } = this.panel;
    const { type, doc, kind, shown } = entry.form;
    const [{ text, hasChildren }, { note }] = [entry, entry.caption];
    const [place, link] = [entry.slot ?? entry.place, linkText(entry, source)];

    const toggle = element("span", "toggle", hasChildren ? (isOpen ? "▾" : "▸") : "");
    toggle.style.marginLeft = `${2 * indent}ch`;
    toggle.ariaHidden = "true";
    const digits = hex(source.file.size).length;
    const isInBlock = place !== null && place.region !== source.file.id;
    const spelled = place ? `${isInBlock ? "+" : ""}${hex(place.start, digits)}` : "";
    const offset = element("span", isInBlock ? "offset in-block" : "offset", spelled.padStart(digits + 1));
    if (isInBlock) offset.title = source.spell(place);
    const isEdited = this.panel.edited.some(({ path }) => path === entry.path);
    const row = element("div", `row ${isEdited ? "change-changed" : (this.marks.get(entry.id) ?? "")}`, offset, toggle);
    /** @type {(className: string, content: string | Node) => void} */
    const add = (className, content) => void (content && row.append(element("span", className, content)));
    add(shown ? "name" : "name unshown", entry.name);
    add("type", type);
    if (kind === "picture") {
      const image = row.appendChild(Object.assign(element("img", ""), { alt: "", hidden: true }));
      track(source.picture(entry).then((src) => src && Object.assign(image, { src, hidden: false })));
    }
    // Bytes have a long text, which would push their link out of view.
    if (entry.isBytes) add("link", link && element("a", "", link));
    add(`value ${kind}`, text);
    if (!entry.isBytes) add("link", link && element("a", "", link));
    add("error", entry.outline.holdsError.has(entry.id) ? "has errors" : "");
    add("note", note && text ? `(${note})` : note);
    add("note", hasChildren && !isOpen ? preview(entry) : "");

    const ariaSelected = `${isCurrent && this.isHighlighted}`;
    Object.assign(row, { role: "treeitem", title: doc, ariaLevel: `${depth + 1}`, ariaSelected });
    if (hasChildren) row.ariaExpanded = `${isOpen}`;
    return row;
  }
}
