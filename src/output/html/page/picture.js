// A picture that zooms.
/* exported PictureView */

const ZOOMS = { least: 1 / 32, most: 64 };

class PictureView {
  /** @param {Panel} panel */
  constructor(panel) {
    this.panel = panel;
    this.zoom = 1;
    this.image = Object.assign(element("img", ""), { draggable: false });
    this.frame = Object.assign(element("div", "picture-frame", this.image), { tabIndex: 0, ariaLabel: "Picture" });
    this.title = element("span", "note");
    const zooms = [
      button("−", "Zoom out (-)", () => this.zoomTo(this.zoom / 2)),
      button("+", "Zoom in (+)", () => this.zoomTo(this.zoom * 2)),
      button("Fit", "Fit the pane (0)", () => this.fit()),
    ];
    this.pane = element("div", "pane", element("div", "tools", ...zooms, this.title), this.frame);
    /** @param {WheelEvent} event */
    const turn = (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoomTo(this.zoom * (event.deltaY < 0 ? 2 : 0.5));
    };
    this.frame.addEventListener("wheel", turn, { passive: false });
  }

  /** The picture that the selection is or lies in. */
  subject() {
    const { entry, source } = this.panel;
    return entry && [source.root, ...entry.lineage].findLast(({ form }) => form.kind === "picture");
  }

  async show() {
    const entry = this.subject();
    const src = entry && (await this.panel.source.picture(entry));
    this.image.hidden = !src;
    if (!src) return void (this.title.textContent = "It cannot be drawn");
    if (src === this.image.src) return this.zoomTo(this.zoom);
    const isSame = this.image.alt === entry.path;
    await Object.assign(this.image, { src, alt: entry.path }).decode();
    if (isSame) this.zoomTo(this.zoom);
    else this.fit();
  }

  /** Zooms by the largest power of two at which all of it shows. */
  fit() {
    const { frame, image } = this;
    const zoom = Math.min(frame.offsetWidth / image.naturalWidth, frame.offsetHeight / image.naturalHeight);
    this.zoomTo(2 ** Math.floor(Math.log2(zoom || 1)));
  }

  /**
   * What is in the middle stays there.
   * @param {number} zoom
   */
  zoomTo(zoom) {
    const { frame, image } = this;
    const x = (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth;
    const y = (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight;
    this.zoom = clamp(zoom, ZOOMS.least, ZOOMS.most);
    image.style.width = `${image.naturalWidth * this.zoom}px`;
    frame.scrollTo(x * frame.scrollWidth - frame.clientWidth / 2, y * frame.scrollHeight - frame.clientHeight / 2);
    this.title.textContent = `${image.naturalWidth} × ${image.naturalHeight} · ${100 * this.zoom}%`;
  }
}
