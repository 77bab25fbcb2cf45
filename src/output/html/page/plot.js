// Two number columns of an array as points, each of which selects its item.
/* exported PlotView */

const PLOT_MARGIN = { left: 64, right: 12, top: 10, bottom: 22 };
const ITEM_NUMBER = "item number";
/** A click takes the nearest point within this many pixels. */
const CLICK_REACH = 16;

/**
 * Maps the span of some numbers to a span of pixels.
 * @param {number[]} numbers
 * @param {number} from
 * @param {number} to
 */
function linearScale(numbers, from, to) {
  const least = numbers.reduce((a, b) => Math.min(a, b), Infinity);
  const most = numbers.reduce((a, b) => Math.max(a, b), -Infinity);
  const pixel = (/** @type {number} */ number) =>
    from + (to - from) * (most > least ? 0.03 + (0.94 * (number - least)) / (most - least) : 0.5);
  return { least, most, pixel };
}

class PlotView {
  /** @param {Panel} panel */
  constructor(panel) {
    this.panel = panel;
    /** @type {Sheet | null} */
    this.sheet = null;
    /** @type {{ item: number, x: number, y: number }[]} From left to right. */
    this.points = [];
    /** @type {{ x: number, y: number }[]} Where each point was drawn. */
    this.pixels = [];
    this.selected = -1;
    this.axes = ["x", "y"].map((axis) => Object.assign(element("select", `axis-${axis}`), { ariaLabel: axis }));
    this.title = element("span", "note");
    this.canvas = Object.assign(element("canvas", ""), { tabIndex: 0, role: "application", ariaLabel: "Plot" });
    const tools = element("div", "tools", "x", this.axes[0], "y", this.axes[1], this.title);
    this.pane = element("div", "pane", tools, element("div", "plot", this.canvas));
    for (const axis of this.axes) axis.addEventListener("change", () => act(() => this.load().then(() => this.show())));
    new ResizeObserver(() => this.draw()).observe(this.canvas);
    this.canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const distances = this.pixels.map(({ x, y }) => Math.hypot(x - offsetX, y - offsetY));
      const nearest = distances.indexOf(distances.reduce((a, b) => Math.min(a, b), CLICK_REACH));
      if (nearest >= 0) act(() => this.choose(nearest));
    });
    onKeys(this.canvas, ["ArrowLeft", "ArrowRight", "Home", "End"], (key) => {
      /** @type {Record<string, number>} */
      const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };
      return this.choose(clamp(this.selected + steps[key], 0, this.points.length - 1));
    });
  }

  async show() {
    const sheet = await Sheet.around(this.panel, this.sheet);
    if (sheet !== this.sheet || !sheet) {
      this.sheet = sheet;
      const numbers = (sheet?.columns ?? []).filter(({ kind }) => kind === "integer" || kind === "float");
      const floats = numbers.filter(({ kind }) => kind === "float");
      const likely = (floats.length > 1 ? floats : numbers).map(({ name }) => name);
      const [names, defaults] = [
        [ITEM_NUMBER, ...numbers.map(({ name }) => name)],
        likely.length > 1 ? likely : [ITEM_NUMBER, ...likely],
      ];
      this.axes.forEach((axis, at) => {
        const chosen = axis.length > 1 && names.includes(axis.value) ? axis.value : (defaults[at] ?? ITEM_NUMBER);
        axis.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
      });
      await this.load();
    }
    const item = sheet?.itemOf(this.panel.entry);
    this.selected = this.points.findIndex((point) => point.item === item);
    this.draw();
  }

  async load() {
    const { sheet } = this;
    this.points = [];
    this.title.textContent = "Select an array";
    if (!sheet) return;
    const { length, path } = sheet.list;
    const stride = Math.ceil(length / MOST_CELLS);
    const items = Array.from({ length: Math.ceil(length / stride) }, (_, at) => at * stride);
    const read = async (/** @type {HTMLSelectElement} */ axis) => {
      const column = sheet.columns.find(({ name }) => name === axis.value);
      const cells = column && (await sheet.source.column(sheet.list, column.steps, length, stride));
      return cells?.map((cell) => Number(toNumber(cell))) ?? items;
    };
    const [xs, ys] = await Promise.all(this.axes.map(read));
    const points = items.map((item, at) => ({ item, x: xs[at], y: ys[at] }));
    this.points = points.filter(({ x, y }) => Number.isFinite(x) && Number.isFinite(y)).sort((a, b) => a.x - b.x);
    const sample = stride > 1 ? `, one item in ${stride.toLocaleString("en")}` : "";
    this.title.textContent = `${path} · ${counted(this.points.length, "point")}${sample}`;
  }

  /** @param {number} point */
  async choose(point) {
    const item = this.points[point] && (await this.sheet?.source.childAt(this.sheet.list, this.points[point].item));
    if (!item) return;
    this.selected = point;
    this.draw();
    await this.panel.select(item, null, this);
  }

  draw() {
    const { canvas, points } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = canvas.getContext("2d");
    this.pixels = [];
    if (!pen || width === 0 || points.length === 0) return;
    const style = getComputedStyle(canvas);
    const { left, top } = PLOT_MARGIN;
    const [right, bottom] = [width - PLOT_MARGIN.right, height - PLOT_MARGIN.bottom];
    const across = linearScale(
      points.map(({ x }) => x),
      left,
      right,
    );
    const up = linearScale(
      points.map(({ y }) => y),
      bottom,
      top,
    );
    pen.scale(devicePixelRatio, devicePixelRatio);

    Object.assign(pen, { font: "11px sans-serif", fillStyle: style.caretColor, strokeStyle: style.borderTopColor });
    pen.strokeRect(left + 0.5, top + 0.5, right - left, bottom - top);
    const label = (/** @type {number} */ number) => `${Number(number.toPrecision(6))}`;
    pen.fillText(label(across.least), left, height - 6);
    pen.textAlign = "right";
    pen.fillText(label(across.most), right, height - 6);
    for (const y of [up.least, up.most]) pen.fillText(label(y), left - 4, up.pixel(y) + 4, left - 6);

    this.pixels = points.map(({ x, y }) => ({ x: across.pixel(x), y: up.pixel(y) }));
    const size = points.length > 5000 ? 2 : 5;
    pen.fillStyle = style.color;
    for (const { x, y } of this.pixels) pen.fillRect(x - size / 2, y - size / 2, size, size);
    const chosen = this.pixels[this.selected];
    if (!chosen) return;
    Object.assign(pen, { strokeStyle: style.textDecorationColor, lineWidth: 2 });
    pen.arc(chosen.x, chosen.y, 7, 0, 2 * Math.PI);
    pen.stroke();
  }
}
