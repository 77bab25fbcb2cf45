// The page's address, which names the selection so that a link, a reload and the browser's Back lead to it.
/* exported Address, findOffset */

/** Browsers refuse to change the address many times a second, so it follows the selection after this many ms. */
const ADDRESS_PAUSE = 100;
/** In a diff, it stands before a path in the old file. */
const OLD_SIDE = "old:";

/**
 * The bytes that `@1C`, `@1C-2B` or `@1C in NAME` mean, or null for any other text.
 * @param {Source} source
 * @param {string} text
 * @param {number} region Where they are if it names no block.
 */
function findOffset(source, text, region) {
  const [, first, last, block] = /^@(?:0x)?([\da-f]+)(?:-(?:0x)?([\da-f]+))?(?: in (.+))?$/i.exec(text) ?? [];
  if (!first) return null;
  const { id, size } = [...source.regions.values()].find(({ name }) => name === block) ?? source.region(region);
  const [start, end] = [first, last ?? first].map((digits) => parseInt(digits, 16)).sort((a, b) => a - b);
  return { place: { region: id, start, end: end + 1 }, isRange: last !== undefined, size };
}

class Address {
  /** @param {Panel[]} panels */
  constructor(panels) {
    this.panels = panels;
    /** The panel whose selection the address names. */
    this.side = panels.length - 1;
    this.timer = 0;
    panels.forEach((panel, side) => {
      panel.listeners.push(() => this.follow(side));
      panel.jump = async (move) => {
        this.record("replaceState");
        const before = JSON.stringify(history.state);
        await move();
        if (JSON.stringify(this.state()) !== before) this.record("pushState");
      };
    });
    addEventListener("popstate", () => {
      clearTimeout(this.timer);
      act(() => this.read());
    });
  }

  /** @param {number} side */
  follow(side) {
    this.side = side;
    clearTimeout(this.timer);
    // In turn with the actions, so that it never falls inside a jump.
    this.timer = setTimeout(() => act(() => this.record("replaceState")), ADDRESS_PAUSE);
  }

  state() {
    return { side: this.side, spot: this.panels[this.side].spot };
  }

  /** @param {"pushState" | "replaceState"} how */
  record(how) {
    const { entry, source, spot } = this.panels[this.side];
    const bytes = spot.range ? `${hex(spot.range.start)}-${hex(spot.range.end - 1)}` : hex(spot.cursor.start);
    const block = spot.cursor.region === source.file.id ? "" : ` in ${source.region(spot.cursor.region).name}`;
    const name = (this.side < this.panels.length - 1 ? OLD_SIDE : "") + (entry?.path ?? `@${bytes}${block}`);
    clearTimeout(this.timer);
    history[how](this.state(), "", `#${name.replace(/[%\s"]/g, encodeURIComponent)}`);
  }

  /** Selects what the address names, and says whether it names anything. */
  async read() {
    /** @type {{ side: number, spot: Spot } | null} */
    const state = history.state;
    if (state && this.panels[state.side]) {
      await this.panels[state.side].restore(state.spot, true);
      for (const listener of this.panels[state.side].listeners) await listener();
      return true;
    }
    const name = new URLSearchParams(`name=${location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("name");
    if (!name) return false;
    const isOld = name.startsWith(OLD_SIDE);
    const [panel, path] = [this.panels[isOld ? 0 : this.panels.length - 1], isOld ? name.slice(OLD_SIDE.length) : name];
    const [bytes, entry] = [findOffset(panel.source, path, panel.source.file.id), await findPath(panel.source, path)];
    if (entry) await panel.select(entry);
    else if (bytes && bytes.place.end <= bytes.size)
      await (bytes.isRange ? panel.selectRange(bytes.place) : panel.pick(bytes.place));
    else say(`${path} is not in this file`, true);
    return true;
  }
}
