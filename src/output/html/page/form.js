// The form that adds a field to the schema of a live page.
/* exported FieldForm */

/** So many of the selected bytes are looked at for text. */
const SNIFFED_BYTES = 256;

/**
 * The types that fit some bytes, the likeliest first.
 * @param {number} size
 * @param {Uint8Array} first The first of them.
 */
function fittingTypes(size, first) {
  const isText = /^[ -~]{4,}\0*$/.test(BYTES_AS_TEXT.decode(first));
  const numbers = [1, 2, 4, 8].flatMap((width) => {
    const kinds = (width < 4 ? ["u", "s"] : ["u", "s", "f"]).map((kind) => `${kind}${8 * width}`);
    const types = width > 1 ? [...kinds, ...kinds.map((kind) => `${kind}be`)] : kinds;
    return size % width === 0 ? types.map((type) => (size > width ? `${type}[${size / width}]` : type)) : [];
  });
  const isSingle = (/** @type {string} */ type) => !type.includes("[");
  const plain = [...numbers.filter(isSingle), `bytes[${size}]`];
  return [
    ...(isText ? [`char[${size}]`, ...plain] : [...plain, `char[${size}]`]),
    `pad[${size}]`,
    "cstring",
    ...numbers.filter((it) => !isSingle(it)),
  ];
}

class FieldForm {
  /**
   * @param {HTMLFormElement} form
   * @param {Workbench} workbench
   */
  constructor(form, workbench) {
    this.form = form;
    this.workbench = workbench;
    this.name = part(form, ".field-name", HTMLInputElement);
    this.type = part(form, ".field-type", HTMLInputElement);
    this.outcome = part(form, ".outcome", HTMLElement);
    /** The bytes that the outcome is about, as JSON. */
    this.shownFor = "";
    /** The user has asked for the form over bytes that a field reads. */
    this.isWanted = false;
    part(form, ".tools", HTMLElement).append(
      button("Suggest", "What `infer` makes of these bytes", () => this.suggest()),
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      act(() => this.add(this.type.value.trim() || this.type.placeholder));
    });
    onKeys(form, ["Escape"], () => workbench.panel.bytes.list.box.focus());
  }

  /** The bytes for a field with a type. In a gap, they start at the cursor. */
  get range() {
    const { range, run, cursor } = this.workbench.panel;
    if (!range || range.end === range.start) return null;
    return run?.usage === Usage.gap ? { ...range, start: cursor.start } : range;
  }

  async show() {
    const { range } = this;
    const { entry, source } = this.workbench.panel;
    if (JSON.stringify(range) !== this.shownFor) {
      [this.shownFor, this.isWanted] = [JSON.stringify(range), false];
      this.outcome.replaceChildren();
    }
    this.form.hidden = !this.isWanted && source.root.hasChildren && (!range || entry !== null);
    const obstacle = this.obstacle(range);
    part(this.form, ".tools", HTMLElement).hidden = Boolean(obstacle);
    part(this.form, ".obstacle", HTMLElement).textContent = obstacle;
    if (!range) return;
    part(this.form, ".field-place", HTMLElement).textContent = `At 0x${hex(range.start)}`;
    const first = await source.bytes({ ...range, end: Math.min(range.end, range.start + SNIFFED_BYTES) });
    const types = fittingTypes(range.end - range.start, first);
    this.type.placeholder = types[0];
    part(this.form, "datalist", HTMLElement).replaceChildren(...types.map((type) => new Option(type)));
  }

  /**
   * Why no field can be added for some bytes; empty if one can.
   * @param {Place | null} range
   */
  obstacle(range) {
    const { panel, state } = this.workbench;
    if (state.obstacle) return `No field can be added: ${spellProblems(state.obstacle)}`;
    if (!range) return "Select some bytes, to give them a name and a type";
    return range.region === panel.source.file.id ? "" : "No field can be added: these bytes are in an unpacked block";
  }

  focus() {
    this.isWanted = true;
    track(this.show());
    this.name.focus();
    this.name.select();
  }

  /**
   * @param {string} type With none, the field is inferred.
   */
  request(type) {
    const { start, end } = (type ? this.range : this.workbench.panel.range) ?? { start: 0, end: 0 };
    return { name: this.name.value, type, start, end };
  }

  /** @param {unknown} error */
  refuse(error) {
    say("");
    this.outcome.replaceChildren(element("p", "error", error instanceof Error ? error.message : `${error}`));
    this.outcome.scrollIntoView({ block: "nearest" });
  }

  async suggest() {
    try {
      /** @type {{ said: string, lines: string }} */
      const { said, lines } = await (await ask("suggest", this.request(""))).json();
      const accept = button("Accept", "Add these lines to the schema", () => this.add(""));
      this.outcome.replaceChildren(element("p", "", accept, ` ${said}`), element("pre", "", lines));
      accept.focus();
    } catch (error) {
      this.refuse(error);
    }
  }

  /** @param {string} type */
  async add(type) {
    const { panel } = this.workbench;
    const request = this.request(type);
    const said = await this.workbench.change("add", request).catch((error) => this.refuse(error));
    if (!said) return;
    this.form.reset();
    this.outcome.replaceChildren();
    panel.bytes.list.box.focus();
    const place = { region: panel.source.file.id, start: request.start, end: request.end };
    await panel.pick({ region: place.region, start: place.start });
    // A new struct reads nothing yet.
    if (panel.run?.usage === Usage.gap) await panel.selectRange(place);
    say(said);
  }
}
