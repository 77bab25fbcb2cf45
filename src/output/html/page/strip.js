// A strip of the whole file or block: what is read, what is in view, and what `scan` has found.
/* exported Strip, ScanView */

/** @typedef {{ start: number, end: number, kind: string, note: string, isSure: boolean }} Finding */

/** Gaps and changes are drawn at this many places along the strip. */
const STRIP_CELLS = 1000;

class Strip {
  /**
   * @param {HTMLElement} box
   * @param {Panel} panel
   */
  constructor(box, panel) {
    this.box = box;
    this.panel = panel;
    this.gaps = part(box, ".gaps", HTMLElement);
    this.findings = part(box, ".findings", HTMLElement);
    this.view = part(box, ".in-view", HTMLElement);
    /** @type {Place[]} What a diff marks. */
    this.changes = [];
    /** @type {Region | null} The one whose gaps are drawn. */
    this.drawn = null;
    box.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || (event.target instanceof HTMLElement && event.target.matches(".finding"))) return;
      const { left, width } = box.getBoundingClientRect();
      this.go(() => (this.size * (event.clientX - left)) / width);
    });
    onKeys(box, ["ArrowLeft", "ArrowRight", "Home", "End"], (key) => {
      const step = Math.ceil(this.size / (key.startsWith("Arrow") ? 100 : 1));
      return panel.bytes.moveTo(panel.cursor.start + (key === "ArrowLeft" || key === "Home" ? -step : step), false);
    });
  }

  get size() {
    return this.panel.bytes.region.size;
  }

  /** @param {() => number} offset */
  go(offset) {
    act(() => this.panel.jump(() => this.panel.bytes.moveTo(Math.floor(offset()), false)));
  }

  /**
   * @param {HTMLElement} mark
   * @param {{ start: number, end: number }} range
   * @param {number} size
   */
  place(mark, { start, end }, size) {
    Object.assign(mark.style, { left: `${(100 * start) / size}%`, width: `${(100 * (end - start)) / size}%` });
    return mark;
  }

  /** @param {Place} place */
  showView(place) {
    const { source, cursor } = this.panel;
    const region = source.region(place.region);
    this.place(this.view, place, region.size);
    Object.assign(this.box, { ariaValueMax: `${region.size}`, ariaValueNow: `${cursor.start}` });
    this.findings.hidden = region.id !== source.file.id;
    if (region === this.drawn) return;
    this.drawn = region;
    const runs = source.isWhole ? source.outline.runs.get(region.id) : null;
    /** @type {{ start: number, end: number }[]} */
    const gaps = [];
    runs?.usages.forEach(
      (usage, run) => usage === Usage.gap && gaps.push({ start: runs.starts[run], end: runs.ends[run] }),
    );
    const changes = this.changes.filter((it) => it.region === region.id).sort((a, b) => a.start - b.start);
    this.gaps.replaceChildren(
      ...this.marks("unread", gaps, region.size),
      ...this.marks("altered", changes, region.size),
    );
  }

  /**
   * Ranges that lie too close to be told apart share a mark.
   * @param {string} className
   * @param {{ start: number, end: number }[]} ranges By their starts.
   * @param {number} size
   */
  marks(className, ranges, size) {
    /** @type {{ start: number, end: number }[]} */
    const joined = [];
    for (const { start, end } of ranges) {
      const last = joined.at(-1);
      if (last && start - last.end < size / STRIP_CELLS) last.end = Math.max(last.end, end);
      else joined.push({ start, end });
    }
    return joined.map((range) => this.place(element("span", className), range, size));
  }
}

/** The list of what `scan` has found, which also marks that on the strip. */
class ScanView {
  /** @param {Panel} panel */
  constructor(panel) {
    this.panel = panel;
    /** @type {Finding[]} */
    this.findings = [];
    /** That of the bytes which the findings are for. */
    this.stamp = "";
    this.isStarted = false;
    this.heading = element("div", "tools");
    const box = Object.assign(element("div", "list scan"), { role: "listbox", tabIndex: 0, ariaLabel: "Findings" });
    this.pane = element("div", "pane", this.heading, box);
    this.list = new ChoiceList(
      box,
      (index) => this.row(this.findings[index]),
      (index) => {
        const { start, end } = this.findings[index];
        return panel.jump(() => panel.selectRange({ region: panel.source.file.id, start, end }));
      },
    );
  }

  /**
   * Forgets the findings, and offers to look again.
   * @param {string} stamp
   */
  reset(stamp) {
    [this.stamp, this.isStarted] = [stamp, false];
    this.list.selected = -1;
    this.showFindings([]);
    this.heading.replaceChildren(
      button("Scan the file", "Look for files, packed streams and text", () => void this.scan()),
    );
  }

  scan() {
    const [{ source }, { stamp }] = [this.panel, this];
    if (!(source instanceof LiveSource)) return;
    this.isStarted = true;
    this.heading.textContent = "Scanning…";
    const list = async () => {
      /** @type {{ count: number, list: Finding[] }} */
      const { count, list } = await (await source.ask("scan")).json();
      if (stamp !== this.stamp) return;
      const part = list.length < count ? `; the ${list.length.toLocaleString("en")} largest are listed` : "";
      this.heading.textContent = counted(count, "finding") + part;
      this.showFindings(list);
    };
    track(list().catch((error) => (this.reset(this.stamp), Promise.reject(error))));
  }

  /** @param {Finding[]} findings */
  showFindings(findings) {
    const { strip, source } = this.panel;
    const marks = findings.map((finding, index) => {
      const mark = element("span", `finding ${finding.isSure ? "sure" : ""}`, finding.kind);
      mark.title = `${finding.kind} at 0x${hex(finding.start)}, ${counted(finding.end - finding.start, "byte")}`;
      mark.addEventListener("click", () => act(() => this.list.choose(index)));
      return strip.place(mark, finding, source.file.size);
    });
    strip.findings.replaceChildren(...marks);
    this.findings = findings;
    this.list.resize(findings.length);
  }

  /** @param {Finding} finding */
  row({ start, end, kind, note }) {
    const offset = element("span", "offset", hex(start, hex(this.panel.source.file.size).length));
    const size = element("span", "integer", counted(end - start, "byte"));
    return element("div", "row", offset, element("span", "type", kind), size, element("span", "note", note));
  }
}
