// What only a live page has: it follows the program's state, and asks it for changes.
/* exported Workbench */

/** A file up to this size is scanned and checked unasked. */
const LARGEST_SURVEYED = 64 << 20;
/** That starts after the file has been left alone for so many milliseconds. */
const SURVEY_PAUSE = 300;

class Workbench {
  /**
   * @param {Panel} panel
   * @param {State} state
   * @param {() => void} onRevision
   */
  constructor(panel, state, onRevision) {
    this.panel = panel;
    this.state = state;
    this.onRevision = onRevision;
    this.timer = 0;
    this.scan = new ScanView(panel);
    this.form = new FieldForm(part(panel.box, "form", HTMLFormElement), this);
    this.schema = new SchemaView(this);
    panel.dock.add("Schema", this.schema);
    panel.dock.add("Scan", this.scan);
    panel.dock.add("Changes", new PendingView(this));
    panel.listeners.push(() => this.form.show());
    panel.onEdit = (entry) => editValue(this, entry);
    panel.onEnter = (entry) => this.enter(entry);
    panel.details.tools.append(
      button("Edit", "Change the value (F2)", () => this.edit()),
      button("Add field", "Add a field for the selected bytes to the schema (a)", () => this.form.focus()),
    );

    this.undo = button("Undo", "Undo the last edit, or change to the schema (Ctrl+Z)", () => this.change("undo"));
    this.save = button("Save", "Write the edits to the file, and keep a backup (Ctrl+S)", () => this.change("save"));
    part(document, "#found", HTMLElement).after(this.undo, this.save);
    this.check = button("Check all", "Read the whole file, to count its gaps and errors", () => void this.audit());
    part(panel.box, ".heading", HTMLElement).append(this.check);
    for (const help of document.querySelectorAll("#keys .live")) help.removeAttribute("hidden");
  }

  /** Waits for each new state, for as long as the program runs. */
  async listen() {
    try {
      for (let { serial } = this.state; ;) {
        /** @type {State} */
        const state = await (await ask("state", { serial })).json();
        serial = state.serial;
        await new Promise((done) => act(() => this.adopt(state).finally(() => done(null))));
      }
    } catch (error) {
      this.showProblems([element("p", "", error instanceof Error ? error.message : `${error}`)]);
    }
  }

  /**
   * @param {string} verb
   * @param {object} parameters
   */
  async change(verb, parameters = {}) {
    const { said, state } = await change(verb, parameters);
    await this.adopt(state);
    say(said);
    return said;
  }

  /** @param {State} state */
  async adopt(state) {
    const { panel } = this;
    if (state.serial <= this.state.serial) return;
    const source = state.revision === this.state.revision ? null : await LiveSource.open(state.revision);
    const hadProblems = this.state.problems.length > 0;
    const isCarriedOver = state.stamp !== this.state.stamp && state.assignments.length > 0;
    this.state = state;
    if (isCarriedOver) say(`Another program has changed ${state.name}. The pending edits now apply to its new content`);
    else if (hadProblems && state.problems.length === 0) say("");
    if (state.problems.some(({ line }) => line !== null)) panel.dock.offered = "Schema";
    else if (hadProblems) panel.dock.offered = "";
    panel.dock.offer("Changes", state.assignments.length > 0);
    if (source) await this.markEdits(source);
    await (source ? panel.adopt(source) : panel.show(false));
    await this.show();
    if (source) this.onRevision();
  }

  /** @param {FileSource} source */
  async markEdits(source) {
    const paths = [...new Set(this.state.editedPaths)];
    const entries = await Promise.all(paths.map((path) => findPath(source, path)));
    this.panel.edited = entries.filter((entry) => entry !== null);
  }

  async show() {
    const { panel, state } = this;
    const isEdited = state.assignments.length > 0;
    panel.entitle(state.name, state.about);
    document.title = `${isEdited ? "• " : ""}${state.name}`;
    this.undo.disabled = !state.canUndo;
    this.save.disabled = !isEdited;
    this.check.hidden = panel.source.summary !== null;
    const lines = state.problems.slice(0, 3).map((problem) => {
      const where = problem.line === null ? "" : `${problem.file}:${problem.line}: `;
      return element("p", "", where + spellProblems([problem]));
    });
    const more = state.problems.length > 3 ? `${state.problems.length - 3} more. ` : "";
    this.showProblems(
      lines.length > 0 ? [...lines, element("p", "note", `${more}The tree is the last good one.`)] : [],
    );

    const stamp = JSON.stringify([state.stamp, state.assignments]);
    if (this.scan.stamp !== stamp) this.scan.reset(stamp);
    clearTimeout(this.timer);
    if (panel.source.file.size <= LARGEST_SURVEYED) this.timer = setTimeout(() => this.survey(), SURVEY_PAUSE);
    await this.form.show();
  }

  /** @param {HTMLElement[]} lines */
  showProblems(lines) {
    const box = part(document, "#problems", HTMLElement);
    box.hidden = lines.length === 0;
    box.replaceChildren(...lines);
  }

  survey() {
    if (!this.scan.isStarted) this.scan.scan();
    this.audit();
  }

  audit() {
    const { source } = this.panel;
    if (!(source instanceof ExcerptSource)) return;
    this.check.disabled = true;
    const audited = source.audit().then(() => {
      this.check.hidden = this.panel.source.summary !== null;
      this.panel.showBars();
    });
    track(audited.finally(() => (this.check.disabled = false)));
  }

  edit() {
    return this.panel.entry ? editValue(this, this.panel.entry) : say("Select a value first");
  }

  /**
   * Opens the format that some bytes hold.
   * @param {Entry} entry
   */
  async enter(entry) {
    const { panel } = this;
    await panel.select(entry);
    await this.change("enter", { route: entry.route });
    await panel.tree.branches.open(entry.route);
    await panel.show(true);
  }
}
