// The schema in a live page: its text, and the form that adds a field to it.
/* exported SchemaView, FieldForm */

class SchemaView {
  /** @param {Workbench} workbench */
  constructor(workbench) {
    this.workbench = workbench;
    /** @type {string[]} */
    this.lines = [];
    /** @type {Problem[]} Those of the text that is shown. */
    this.problems = [];
    this.title = element("div", "tools");
    const box = Object.assign(element("div", "list schema"), { role: "listbox", tabIndex: 0, ariaLabel: "Schema" });
    this.pane = element("div", "pane", this.title, box);
    this.list = new ChoiceList(
      box,
      (index) => this.row(index),
      () => {},
    );
  }

  /** Shows the line of the first mistake, or else that of the selected field. */
  async show() {
    const { state, panel } = this.workbench;
    const field = panel.entry?.lineage.findLast(({ form }) => form.line)?.form.line;
    const mistake = state.problems.find(({ file }) => state.sources.some(({ name }) => name === file));
    const source = mistake
      ? state.sources.find(({ name }) => name === mistake.file)
      : state.sources[field?.source ?? 0];
    this.title.textContent =
      source?.name ?? `There is no schema yet. The first field that you add starts ${state.schemaFile}`;
    this.lines = source?.text.trimEnd().split("\n") ?? [];
    this.problems = state.problems.filter(({ file }) => file === source?.name);
    this.list.spacer.style.width = `${this.lines.reduce((most, { length }) => Math.max(most, length), 0) + 10}ch`;
    this.list.resize(this.lines.length);
    this.list.mark(Math.min(mistake?.line ?? field?.number ?? 0, this.lines.length) - 1);
  }

  /** @param {number} index */
  row(index) {
    const problems = this.problems.filter(({ line }) => Math.min(line ?? 0, this.lines.length) === index + 1);
    const number = element("span", "offset", `${index + 1}`.padStart(`${this.lines.length}`.length));
    const row = element(
      "div",
      problems.length > 0 ? "row mistake" : "row",
      number,
      element("span", "", this.lines[index]),
    );
    row.append(...problems.map(({ message }) => element("span", "error", `← ${message}`)));
    return row;
  }
}

/**
 * The types that fit so many bytes, the likeliest first.
 * @param {number} size
 */
function fittingTypes(size) {
  const numbers = [1, 2, 4, 8].flatMap((width) => {
    const kinds = (width < 4 ? ["u", "s"] : ["u", "s", "f"]).map((kind) => `${kind}${8 * width}`);
    const types = width > 1 ? [...kinds, ...kinds.map((kind) => `${kind}be`)] : kinds;
    return size % width === 0 ? types.map((type) => (size > width ? `${type}[${size / width}]` : type)) : [];
  });
  const isSingle = (/** @type {string} */ type) => !type.includes("[");
  return [
    ...numbers.filter(isSingle),
    `bytes[${size}]`,
    `char[${size}]`,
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

  show() {
    const { panel } = this.workbench;
    const { entry, source } = panel;
    const range = panel.range && panel.range.end > panel.range.start ? panel.range : null;
    if (JSON.stringify(range) !== this.shownFor) {
      [this.shownFor, this.isWanted] = [JSON.stringify(range), false];
      this.outcome.replaceChildren();
    }
    this.form.hidden = !this.isWanted && source.root.hasChildren && (!range || entry !== null);
    const obstacle = this.obstacle(range);
    part(this.form, ".tools", HTMLElement).hidden = Boolean(obstacle);
    part(this.form, ".obstacle", HTMLElement).textContent = obstacle;
    if (!range) return;
    const types = fittingTypes(range.end - range.start);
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
    this.show();
    this.name.focus();
  }

  /**
   * @param {string} type With none, the field is inferred.
   */
  request(type) {
    const { start, end } = this.workbench.panel.range ?? { start: 0, end: 0 };
    return { name: this.name.value, type, start, end };
  }

  /** @param {unknown} error */
  refuse(error) {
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
    await panel.pick({ region: panel.source.file.id, start: request.start });
    say(said);
  }
}
