// The schema in a live page: its lines, and an editor for them.
/* exported SchemaView */

class SchemaView {
  /** @param {Workbench} workbench */
  constructor(workbench) {
    this.workbench = workbench;
    /** @type {string[]} */
    this.lines = [];
    /** @type {Problem[]} Those of the text that is shown. */
    this.problems = [];
    /** Whether the lines are those of the file that can be edited. */
    this.isOwn = true;
    this.title = element("span", "note");
    this.editor = new SchemaEditor(workbench, () => this.stopEditing());
    const box = Object.assign(element("div", "list schema"), { role: "listbox", tabIndex: 0, ariaLabel: "Schema" });
    const edit = button("Edit schema", "Edit the schema's text (s)", () => this.edit());
    this.reader = element("div", "schema-reader", element("div", "tools", edit, this.title), box);
    this.pane = element("div", "pane", this.reader, this.editor.box);
    this.list = new ChoiceList(
      box,
      (index) => this.row(index),
      () => {},
    );
    onKeys(box, ["Enter"], () => this.edit());
    box.addEventListener("mousedown", (event) => event.detail === 2 && act(() => this.edit()));
  }

  /** Opens the editor at the selected line. */
  async edit() {
    const { state, panel } = this.workbench;
    if (state.schemaText === null)
      throw new Error(`The schema cannot be edited: ${spellProblems(state.obstacle ?? [])}`);
    const line = panel.dock.shown === "Schema" && !this.reader.hidden ? this.list.selected : null;
    await panel.dock.choose("Schema");
    if (!this.reader.hidden) this.editor.reset();
    [this.reader.hidden, this.editor.box.hidden] = [true, false];
    this.editor.goTo(this.isOwn ? (line ?? this.list.selected) + 1 : 1);
  }

  async stopEditing() {
    [this.reader.hidden, this.editor.box.hidden] = [false, true];
    await this.show();
    this.list.box.focus();
  }

  /** Shows the line of the first mistake, or else that of the selected field. */
  async show() {
    const { state, panel } = this.workbench;
    if (!this.editor.isChanged) this.editor.reset();
    const field = panel.entry?.lineage.findLast(({ form }) => form.line)?.form.line;
    const mistake = state.problems.find(({ file }) => state.sources.some(({ name }) => name === file));
    const source = mistake
      ? state.sources.find(({ name }) => name === mistake.file)
      : state.sources[field?.source ?? 0];
    this.title.textContent =
      source?.name ?? `There is no schema yet. The first field that you add starts ${state.schemaFile}`;
    this.isOwn = source?.name === state.schemaFile;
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

/** The schema's own file in a box, while the user types in it. */
class SchemaEditor {
  /**
   * @param {Workbench} workbench
   * @param {() => unknown} close
   */
  constructor(workbench, close) {
    this.workbench = workbench;
    /** The file's text that the typing started from. */
    this.old = "";
    this.input = Object.assign(element("textarea", ""), { ariaLabel: "The schema's text", spellcheck: false });
    Object.assign(this.input, { wrap: "off", tabIndex: 0 });
    this.apply = button("Apply", "Write the schema's file, and decode again (Ctrl+S)", () => this.save());
    this.close = button("", "Stop editing", close);
    this.outcome = Object.assign(element("span", "error"), { role: "alert" });
    const tools = element("div", "tools", this.apply, this.close, this.outcome);
    this.box = Object.assign(element("div", "schema-editor", tools, this.input), { hidden: true });
    this.input.addEventListener("input", () => this.showButtons());
    this.input.addEventListener("keydown", (event) => {
      const isCommand = event.ctrlKey || event.metaKey;
      if (isCommand && ["s", "Enter"].includes(event.key)) act(() => this.save());
      else if (event.key === "Escape") act(() => (this.isChanged ? workbench.panel.tree.list.box.focus() : close()));
      else if (event.key === "Enter" && !event.isComposing) this.breakLine();
      else return;
      event.preventDefault();
      event.stopPropagation();
    });
  }

  get isChanged() {
    return this.input.value !== this.old;
  }

  /** Takes the file's text, and forgets what was typed. */
  reset() {
    const { input } = this;
    const { selectionStart, scrollTop } = input;
    this.old = this.workbench.state.schemaText ?? "";
    if (this.isChanged) Object.assign(input, { value: this.old, selectionEnd: selectionStart, scrollTop });
    this.outcome.textContent = "";
    this.showButtons();
  }

  showButtons() {
    this.apply.disabled = !this.isChanged;
    this.close.textContent = this.isChanged ? "Discard" : "Close";
  }

  /** The new line has the same indent. Only `execCommand` keeps the box's own undo. */
  breakLine() {
    const line = this.input.value.slice(0, this.input.selectionStart).split("\n").at(-1) ?? "";
    document.execCommand("insertText", false, `\n${/^ */.exec(line)}`);
  }

  /**
   * Puts the caret at the end of a line.
   * @param {number} number
   */
  goTo(number) {
    const { input } = this;
    const end = input.value.split("\n").slice(0, number).join("\n").length;
    input.focus();
    input.setSelectionRange(end, end);
    input.scrollTop = (number - 0.5) * ROW_HEIGHT - input.clientHeight / 2;
  }

  async save() {
    if (!this.isChanged) return;
    const text = this.input.value;
    try {
      await this.workbench.change("rewrite", { old: this.old, text });
      this.old = this.workbench.state.schemaText ?? text;
      this.outcome.textContent = "";
      this.showButtons();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const [first] = error.problems;
      const line = first.file === this.workbench.state.schemaFile ? first.line : null;
      this.outcome.textContent = (line ? `Line ${line}: ` : "") + spellProblems([first]);
      say("");
      if (line) this.goTo(line);
    }
  }
}
