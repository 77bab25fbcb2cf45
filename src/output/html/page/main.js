// Starts the page, and handles what is not one panel's own: the theme, the base of numbers and the shortcuts.

class Page {
  /** @param {FileSource[]} sources */
  constructor(sources) {
    const template = part(part(document, "#panel", HTMLTemplateElement).content, ".panel", HTMLElement);
    const main = part(document, "#panels", HTMLElement);
    this.panels = sources.map(
      (source) => new Panel(main.appendChild(document.importNode(template, true)), source, sources.length === 1),
    );
    /** The panel that search and the shortcuts act on. */
    this.panel = this.panels[sources.length - 1];
    for (const panel of this.panels) panel.box.addEventListener("focusin", () => (this.panel = panel));
    this.address = new Address(this.panels);
    this.search = new SearchView(() => this.panel);
    /** @type {ChangesView | null} */
    this.changes = null;
    /** @type {Workbench | null} */
    this.workbench = null;
    part(document, "#theme", HTMLElement).addEventListener("click", () => act(() => this.switchTheme()));
    part(document, "#base", HTMLElement).addEventListener("click", () => act(() => this.switchBase()));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => act(() => this.redraw()));
    document.addEventListener("keydown", (event) => this.press(event));
  }

  /** @param {Packed} packed */
  static async saved({ files, changes }) {
    const page = new Page(await Promise.all(files.map(SavedSource.unpack)));
    document.title = files.map(({ name }) => name).join(" → ");
    // A diff's files often have the same name.
    const labels = changes ? ["Old: ", "New: "] : [""];
    page.panels.forEach((panel, side) => panel.entitle(labels[side] + files[side].name, files[side].about));
    if (changes) {
      page.changes = new ChangesView(part(document, "#changes", HTMLElement), changes, page.panels);
      page.changes.onSelect = (side) => page.address.follow(side);
    }
    await page.open();
  }

  static async live() {
    /** @type {State} */
    const state = await (await ask("state", { serial: 0 })).json();
    const page = new Page([await LiveSource.open(state.revision)]);
    const { dock } = page.panel;
    page.workbench = new Workbench(page.panel, state, () => page.search.refresh());
    dock.offer("Changes", state.assignments.length > 0);
    if (state.problems.length > 0) dock.offered = "Schema";
    await page.workbench.markEdits(page.panel.source);
    await page.open();
    await page.workbench.show();
    page.workbench.listen();
  }

  async open() {
    part(document, "#loading", HTMLElement).hidden = true;
    for (const panel of this.panels) await panel.adopt(panel.source);
    this.panel.tree.list.box.focus();
    if (!(await this.address.read())) await this.changes?.list.next(1);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { workbench, panel } = this;
    const isTyping = event.target instanceof Element && event.target.matches("input, select, textarea");
    const key = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.key.toLowerCase()}`;
    if (event.altKey || (isTyping && key !== "Ctrl+s") || (key === "Ctrl+c" && `${getSelection()}`)) return;
    const direction = event.shiftKey ? -1 : 1;
    const zoom = (/** @type {number} */ factor) => () => panel.picture.zoomTo(panel.picture.zoom * factor);
    /** @type {Record<string, (() => unknown) | undefined>} */
    const shortcuts = {
      "/": () => this.search.focus(),
      g: () => panel.next("gap", direction),
      o: () => panel.next("overlap", direction),
      e: () => panel.next("error", direction),
      n: () => this.changes?.list.next(direction),
      t: () => this.switchTheme(),
      x: () => this.switchBase(),
      w: () => saveSelection(panel),
      "Ctrl+c": () => copySelection(panel, panel.entry && event.target !== panel.bytes.list.box ? "value" : "hex"),
      ...Object.fromEntries(Object.entries(COPY_KEYS).map(([form, key]) => [key, () => copySelection(panel, form)])),
      ...Object.fromEntries(panel.dock.names().map((name, at) => [at + 1, () => panel.dock.enter(name)])),
      ...(panel.dock.shown === "Picture" && {
        "+": zoom(2),
        "=": zoom(2),
        "-": zoom(0.5),
        0: () => panel.picture.fit(),
      }),
      ...(workbench && {
        f2: () => workbench.edit(),
        a: () => workbench.form.focus(),
        s: () => workbench.schema.edit(),
        f: () => workbench.scan.list.next(direction),
        "Ctrl+z": event.shiftKey ? undefined : () => workbench.change("undo"),
        "Ctrl+s": () => workbench.change("save"),
      }),
      escape: document.querySelector(":popover-open") ? undefined : () => panel.tree.list.box.focus(),
    };
    const shortcut = shortcuts[key];
    if (!shortcut) return;
    event.preventDefault();
    // What is typed next must reach the box, and not wait its turn as shortcuts.
    if (key === "/" || key === "a") shortcut();
    else act(shortcut);
  }

  switchTheme() {
    const { dataset } = document.documentElement;
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
    return this.redraw();
  }

  switchBase() {
    part(document, "#base", HTMLElement).ariaPressed = `${(Display.isHex = !Display.isHex)}`;
    this.search.list.draw();
    return this.redraw();
  }

  redraw() {
    return Promise.all(this.panels.map((panel) => panel.show(false)));
  }
}

act(async () => {
  const data = part(document, "#data", HTMLScriptElement);
  /** @type {Packed | null} */
  const packed = JSON.parse(data.text);
  data.remove();
  try {
    await (packed ? Page.saved(packed) : Page.live());
  } catch (error) {
    // The files were saved again while the page was loading.
    if (error instanceof Stale) return location.reload();
    Object.assign(part(document, "#loading", HTMLElement), {
      hidden: false,
      textContent: `This page cannot be shown: ${error}`,
    });
    throw error;
  }
});
