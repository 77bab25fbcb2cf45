// All that there is to say about the selection.
/* exported Details */

const COPY_KEYS = { value: "c", hex: "h", path: "p", JSON: "j" };

class Details {
  /**
   * @param {HTMLElement} pane
   * @param {Panel} panel
   */
  constructor(pane, panel) {
    this.panel = panel;
    this.box = part(pane, ".details", HTMLElement);
    this.tools = part(pane, ".tools", HTMLElement);
    const copies = Object.entries(COPY_KEYS).map(([form, key]) =>
      button(form, `Copy as ${form} (${key})`, () => copySelection(panel, form)),
    );
    const save = button("Save bytes", "Save the selected bytes as a file (w)", () => saveSelection(panel));
    this.tools.append(element("span", "note", "Copy"), ...copies, save);
  }

  /** @param {Place} place */
  locate(place) {
    return `${counted(place.end - place.start, "byte")} at ${this.panel.source.spell(place)}`;
  }

  /** @param {Entry} entry */
  link(entry) {
    const { panel } = this;
    const go = () => panel.jump(() => panel.select(entry, panel.run?.other ? panel.cursor : null));
    return Object.assign(button(entry.path, "Select it", go), { className: "link" });
  }

  async show() {
    const { entry, range, run, absent } = this.panel;
    const lines = [];
    if (absent) lines.push(element("p", "absent", element("code", "", absent), " is not in this file"));
    else if (entry) lines.push(...(await this.describe(entry)));
    else if (range) {
      const what = !run ? "Selected" : run.usage === Usage.padding ? "Padding" : explainRun(run);
      lines.push(element("p", "", `${what} · ${this.locate(range)}`));
      if (run?.entry)
        lines.push(element("p", "", run.usage === Usage.padding ? "In " : "After ", this.link(run.entry)));
    }
    const hadFocus = this.box.contains(document.activeElement);
    this.box.replaceChildren(...lines);
    if (hadFocus) this.panel.tree.list.box.focus();
  }

  /** @param {Entry} entry */
  async describe(entry) {
    const { source, run } = this.panel;
    const { type, doc, kind, shown, line } = entry.form;
    const { text, place, slot } = entry;
    const facts = [
      entry.caption.note,
      type,
      place && this.locate(place),
      slot &&
        `pointer at ${source.spell(slot)}${slot.region === source.file.id && place?.region !== slot.region ? " in the file" : ""}`,
      !shown && "hidden",
    ];
    const head = element("p", "", element("code", "path", entry.path));
    if (text) head.append(" = ", element("code", kind, text));
    head.append(element("span", "note", ["", ...facts.filter(Boolean)].join(" · ")));

    const lines = [head];
    const readers = run?.entry && run.other ? [run.entry, run.other] : [];
    const others = readers.filter((reader) => reader.path !== entry.path);
    if (others.length === 1) lines.push(element("p", "overlaps", "Overlaps ", this.link(others[0])));
    lines.push(...(await this.bits(entry)));
    if (doc) lines.push(element("p", "doc", doc));
    const declared = line ?? entry.lineage.findLast(({ form }) => form.line)?.form.line;
    if (declared) {
      const where = element("span", "note", `${declared.file}:${declared.number}  `);
      lines.push(element("p", "schema-line", where, element("code", "", declared.text)));
    }
    return lines;
  }

  /**
   * The bits of a bit field's integer, from the highest, with its own marked.
   * @param {Entry} entry
   */
  async bits({ form: { bits }, place }) {
    if (!bits || !place || place.end - place.start > 16) return [];
    const bytes = await this.panel.source.bytes(place);
    const digits = readUnsigned(bytes, bits.isBig)
      .toString(2)
      .padStart(8 * bytes.length, "0");
    const cells = [...digits].map((digit, at) => {
      const bit = digits.length - 1 - at;
      return element("span", bit >= bits.shift && bit < bits.shift + bits.width ? "own" : "", digit);
    });
    const which = bits.width === 1 ? `bit ${bits.shift}` : `bits ${bits.shift + bits.width - 1} to ${bits.shift}`;
    return [element("p", "", element("code", "bits", ...cells), element("span", "note", which))];
  }
}
