// The photo with its label, zoomed and panned. Points are [x, y]: in screen pixels from the
// stage's corner, or in fractions of the photo.

const MOST_ZOOM = 32;

class Stage {
  opacity = 0.3;
  image = null;

  // `drawMarks(context)` draws what lies over the label, such as the stroke under way.
  constructor(page, drawMarks) {
    this.element = page.find(".stage");
    this.overlay = page.find(".overlay");
    this.marks = page.find(".marks");
    this.drawMarks = drawMarks;
    const observer = new ResizeObserver(() => this.resize());
    observer.observe(this.element);
    page.listen(page.life.signal, "abort", () => observer.disconnect(), { signal: undefined });
    page.listen(this.element, "wheel", (event) => this.turnWheel(event), { passive: false });
  }

  // `look` has the colours. With no image, the stage is empty.
  show(image, mask, look) {
    this.image?.remove();
    Object.assign(this, { image, mask, look });
    if (image) this.element.prepend(Object.assign(image, { alt: look.name, draggable: false }));
    this.resize();
    this.fit();
    this.draw(); // At once: the last photo's label must not be seen over this one.
  }

  resize() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (width === this.width && height === this.height) return;
    Object.assign(this, { width, height });
    for (const canvas of [this.overlay, this.marks]) Object.assign(canvas, { width, height });
    this.place(this.zoom, this.left, this.top);
  }

  // Screen pixels for each of the mask's.
  get scale() {
    return this.zoom * Math.min(this.width / this.mask.width, this.height / this.mask.height);
  }

  get size() {
    return [this.mask.width * this.scale, this.mask.height * this.scale];
  }

  onScreen = ([x, y]) => [this.left + x * this.size[0], this.top + y * this.size[1]];
  onPhoto = ([x, y]) => [(x - this.left) / this.size[0], (y - this.top) / this.size[1]];

  pointOf(event) {
    const { left, top } = this.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  // The photo is kept in view: centred where it is smaller than the stage, else covering it.
  place(zoom = 1, left = 0, top = 0) {
    if (!this.image) return;
    this.zoom = zoom;
    const within = (at, spare) => (spare > 0 ? spare / 2 : clamp(at, spare, 0));
    this.left = within(left, this.width - this.size[0]);
    this.top = within(top, this.height - this.size[1]);
    this.redraw({ label: true });
  }

  fit = () => this.place();
  pan = (right, down) => this.place(this.zoom, this.left + right, this.top + down);

  // What was at the screen point `from` ends at `to`.
  zoomBy(factor, from = [this.width / 2, this.height / 2], to = from) {
    const zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    const grown = zoom / this.zoom;
    this.place(zoom, to[0] - (from[0] - this.left) * grown, to[1] - (from[1] - this.top) * grown);
  }

  // Brings a box of the photo to the middle, with some of its surroundings.
  goTo([left, top, right, bottom]) {
    const [across, down] = [(right - left) * this.size[0], (bottom - top) * this.size[1]];
    const factor = Math.min(this.width / across / 2, this.height / down / 2, 8 / this.zoom);
    const middle = this.onScreen([(left + right) / 2, (top + bottom) / 2]);
    this.zoomBy(factor, middle, [this.width / 2, this.height / 2]);
  }

  turnWheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    const speed = event.ctrlKey ? 0.01 : 0.002; // A touchpad's pinch comes as small turns with Ctrl.
    this.zoomBy(Math.exp(-clamp(pixels * speed, -1, 1)), this.pointOf(event));
  }

  redraw({ label = false } = {}) {
    this.isLabelStale ||= label;
    this.frame ??= requestAnimationFrame(() => this.draw());
  }

  draw() {
    cancelAnimationFrame(this.frame);
    this.frame = null;
    const marks = this.marks.getContext("2d");
    marks.clearRect(0, 0, this.width, this.height);
    this.overlay.hidden = !this.image;
    if (!this.image) return;
    if (this.isLabelStale) this.drawLabel();
    this.isLabelStale = false;
    this.drawMarks(marks);
  }

  drawLabel() {
    const [across, down] = this.size;
    const box = { left: this.left, top: this.top, width: across, height: down };
    for (const [side, pixels] of Object.entries(box)) this.image.style[side] = `${pixels}px`;
    const [x, y] = [Math.max(0, Math.round(this.left)), Math.max(0, Math.round(this.top))];
    const part = {
      x: x - this.left,
      y: y - this.top,
      width: Math.min(this.width, Math.ceil(across)),
      height: Math.min(this.height, Math.ceil(down)),
    };
    const context = this.overlay.getContext("2d");
    context.clearRect(0, 0, this.width, this.height);
    if (!part.width || !part.height) return;
    context.putImageData(overlayImage(this.mask, part, this.scale, this.look, this.opacity), x, y);
  }

  // A white line with a dark edge, which shows on any photo. The points are on the photo.
  drawLine(context, points, { dashes = [] } = {}) {
    trace(context, points.map(this.onScreen));
    context.setLineDash(dashes);
    for (const [strokeStyle, lineWidth] of [["#0007", 3], ["#fff", 1.5]]) {
      Object.assign(context, { strokeStyle, lineWidth }).stroke();
    }
    context.setLineDash([]);
  }
}
