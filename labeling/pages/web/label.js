// The label of the open photo: what the console last said, with the outbox's changes on top.

class OpenLabel {
  edits = new Map(); // All that the console has told of, by key.
  painted = [];

  constructor(opened, tab) {
    Object.assign(this, { tab, stored: {}, base: unpackMask(opened) });
    this.mask = { ...this.base, pixels: this.base.pixels.slice() };
    this.hear(opened);
  }

  hear(news) {
    Object.assign(this.stored, news);
    for (const edit of news.edits ?? []) this.edits.set(edit.key, edit);
  }

  // Works out `inForce`, `undone` and `mask` as the store will. Says whether the mask changed.
  update(outbox) {
    const stored = (keys) => keys.map((key) => this.edits.get(key));
    let [inForce, undone] = [stored(this.stored.in_force), stored(this.stored.undone)];
    this.isDeleted = Boolean(this.stored.deleted);
    for (const change of outbox.filter(({ sha256 }) => sha256 === this.stored.sha256)) {
      const isIt = (edit) => edit.key === change.key;
      const isOther = (edit) => !isIt(edit);
      if (change.do === "draw" && ![...inForce, ...undone].some(isIt)) {
        inForce.push(change.edit);
        undone = undone.filter((edit) => !this.isOwn(edit));
      } else if (change.do === "undo") {
        [inForce, undone] = [inForce.filter(isOther), [...inForce.filter(isIt), ...undone]];
      } else if (change.do === "redo") {
        [inForce, undone] = [[...inForce, ...undone.filter(isIt)], undone.filter(isOther)];
      } else if (change.do === "restore") {
        this.isDeleted = false;
      }
    }
    Object.assign(this, { inForce, undone });
    return this.paint();
  }

  paint() {
    // A selection keeps its key when the console turns it into a polygon.
    const isKept = (edit, place) =>
      edit.key === this.inForce[place]?.key && edit.tool === this.inForce[place].tool;
    const isFromStart = !this.painted.every(isKept);
    if (isFromStart) this.mask.pixels.set(this.base.pixels);
    const fresh = this.inForce.slice(isFromStart ? 0 : this.painted.length);
    for (const edit of fresh) paintEdit(this.mask, edit);
    this.painted = this.inForce;
    return isFromStart || fresh.length > 0;
  }

  isOwn = (edit) => !edit.author || edit.author === this.tab;

  get toUndo() {
    return this.inForce.findLast(this.isOwn);
  }

  get toRedo() {
    return this.undone.find(this.isOwn);
  }

  // An outline of doubt goes once someone has painted on or near it.
  get doubts() {
    const points = this.inForce.flatMap((edit) => edit.points ?? []);
    return this.stored.doubt.filter((outline) => {
      const [xs, ys] = [0, 1].map((axis) => outline.map((corner) => corner[axis]));
      const [left, right] = [Math.min(...xs), Math.max(...xs)];
      const [top, bottom] = [Math.min(...ys), Math.max(...ys)];
      return !points.some(([x, y]) => x >= left && x <= right && y >= top && y <= bottom);
    });
  }
}
