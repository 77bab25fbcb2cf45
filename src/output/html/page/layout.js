// The bars that resize panes, and the dock whose tabs each show a view.
/* exported makeSplitter, Dock */

/** @typedef {{ pane: HTMLElement, show?: () => Promise<unknown> }} DockView */

const SMALLEST_PANE = 48;
const SPLITTER_STEP = 24;

/**
 * Lets a bar be dragged, or moved by the arrows, to resize the pane after it. The style sheet decides whether the two
 * panes are side by side, and a size is kept for each way.
 * @param {HTMLElement} bar
 * @param {HTMLElement} pane
 */
function makeSplitter(bar, pane) {
  const isRow = () => bar.offsetWidth < bar.offsetHeight;
  const size = () => (isRow() ? pane.offsetWidth : pane.offsetHeight);
  const room = () => (isRow() ? bar.parentElement?.clientWidth : bar.parentElement?.clientHeight) || 1;
  const resize = (/** @type {number} */ pixels) => {
    const share = (100 * clamp(pixels, SMALLEST_PANE, room() - SMALLEST_PANE)) / room();
    pane.style.setProperty(`--${pane.classList[0]}-${isRow() ? "width" : "height"}`, `${share}%`);
  };
  new ResizeObserver(() => {
    bar.ariaOrientation = isRow() ? "vertical" : "horizontal";
    bar.ariaValueNow = `${Math.round(100 - (100 * size()) / room())}`;
  }).observe(pane);
  bar.addEventListener("pointerdown", (down) => {
    const [drag, before] = [new AbortController(), size()];
    bar.setPointerCapture(down.pointerId);
    bar.addEventListener("pointermove", ({ x, y }) => resize(before + (isRow() ? down.x - x : down.y - y)), drag);
    for (const end of ["pointerup", "pointercancel"]) bar.addEventListener(end, () => drag.abort(), drag);
  });
  onKeys(bar, ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"], (key) =>
    resize(size() + (key === "ArrowLeft" || key === "ArrowUp" ? SPLITTER_STEP : -SPLITTER_STEP)),
  );
}

class Dock {
  /** @param {HTMLElement} box */
  constructor(box) {
    this.box = box;
    this.bar = part(box, ".tabs", HTMLElement);
    /** @type {Map<string, { tab: HTMLElement, view: DockView }>} */
    this.tabs = new Map();
    /** The tab that the user has chosen; empty where the dock is closed. */
    this.chosen = "";
    /** A tab that is shown instead for now, as a picture's is while it is selected. */
    this.offered = "";
    onKeys(this.bar, ["ArrowLeft", "ArrowRight"], (key) => {
      const names = this.names();
      const at = names.findIndex((name) => this.tabs.get(name)?.tab === document.activeElement);
      const name = names[(at + (key === "ArrowLeft" ? -1 : 1) + names.length) % names.length];
      this.tabs.get(name)?.tab.focus();
      return this.choose(name);
    });
  }

  get shown() {
    return this.offered || (this.names().includes(this.chosen) ? this.chosen : this.chosen && this.names()[0]);
  }

  names() {
    return [...this.tabs].filter(([, { tab }]) => !tab.hidden).map(([name]) => name);
  }

  /**
   * @param {string} name
   * @param {DockView} view
   */
  add(name, view) {
    const tab = button(name, "", () => this.choose(name === this.shown ? "" : name));
    this.bar.append(Object.assign(tab, { role: "tab" }));
    this.box.append(Object.assign(view.pane, { role: "tabpanel", ariaLabel: name, hidden: true }));
    this.tabs.set(name, { tab, view });
  }

  /**
   * Shows a tab for as long as it is of use, or takes it away.
   * @param {string} name
   * @param {boolean} isUseful
   */
  offer(name, isUseful) {
    const tab = this.tabs.get(name)?.tab;
    if (!tab || tab.hidden !== isUseful) return;
    tab.hidden = !isUseful;
    // A view that the user is working in is not taken away.
    if (isUseful && !this.box.contains(document.activeElement)) this.offered = name;
    else if (this.offered === name) this.offered = "";
  }

  /** @param {string} name */
  choose(name) {
    [this.chosen, this.offered] = [name, ""];
    return this.show();
  }

  /**
   * Chooses a tab, and gives the keys to its view.
   * @param {string | undefined} name
   */
  async enter(name) {
    if (!name) return;
    await this.choose(name);
    const targets = this.box.querySelectorAll('.pane[tabindex="0"], .pane [tabindex="0"]');
    const target = [...targets].find((it) => it.checkVisibility());
    if (target instanceof HTMLElement) target.focus();
  }

  /** @param {object | null} [origin] A view that has made the selection, and is up to date. */
  async show(origin = null) {
    const { shown } = this;
    this.box.classList.toggle("closed", !shown);
    [...this.tabs].forEach(([name, { tab, view }], at) => {
      view.pane.hidden = name !== shown;
      Object.assign(tab, {
        ariaSelected: `${name === shown}`,
        tabIndex: name === shown || (!shown && at === 0) ? 0 : -1,
      });
    });
    const view = this.tabs.get(shown)?.view;
    if (view !== origin) await view?.show?.();
  }
}
