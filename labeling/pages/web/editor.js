// Label: opens photos, puts what is drawn into the outbox, and says how things stand.

class Editor extends Page {
  label = null;
  skipped = [];
  news = {}; // The console's last answer: who else is on the photo, and what has been sent back.
  showsDoubt = true;

  constructor(root, data) {
    super(root, data);
    this.tab = nameOfTab();
    const stage = (this.stage = new Stage(this, (context) => this.drawMarks(context)));
    const tools = (this.tools = new Tools(stage, (edit) => this.draw(edit)));
    this.fingers = new Fingers(this, stage, (point) => (this.lock ? null : tools.begin(point)));
    this.outbox = new Outbox(this, (changes) => this.sync(changes), () => this.show());
    this.actions = {
      value: (value) => this.chooseClass(Number(value)),
      tool: (tool) => tools.choose(tool),
      undo: () => tools.corners.pop() ?? this.change("undo", this.label.toUndo.key),
      redo: () => this.change("redo", this.label.toRedo.key),
      fill: () => this.draw({ tool: "fill", value: tools.value }),
      clear: () => this.draw({ tool: "clear", value: UNKNOWN }),
      zoom: (factor) => stage.zoomBy(Number(factor)),
      fit: () => stage.fit(),
      doubt: () => (this.showsDoubt = !this.showsDoubt),
      panel: (name) => (this.panel = this.panel === name ? null : name),
      unlock: () => (this.label.isDeleted ? this.change("restore") : (this.isUnlocked = true)),
      skip: () => this.leave(),
      submit: () => this.leave("submit"),
      delete: () => this.leave("delete"),
    };
    this.find(".size").oninput = ({ target }) => {
      tools.brushPx = Math.round(2 ** target.value);
      this.show();
    };
    this.find(".opacity").oninput = ({ target }) => {
      stage.opacity = Number(target.value);
      stage.redraw({ label: true });
    };
    this.listen(stage.element, "pointerdown", () => this.closePanel());
    // Someone else may have the photo once this page is closed, or left with everything sent.
    const giveUp = () => navigator.sendBeacon(`${data.routes}/leave/${this.tab}`);
    this.listen(window, "pagehide", giveUp);
    this.outbox.run().then(giveUp);
    this.open(data.photo);
  }

  press(button) {
    if (button.dataset.do !== "panel" && !("repeats" in button.dataset)) this.panel = null;
    super.press(button);
    this.show();
  }

  closePanel() {
    this.panel = null;
    showButtons(this);
  }

  chooseClass(value) {
    this.tools.value = value;
    if (["eraser", "move", "horizon"].includes(this.tools.tool)) this.tools.choose("brush");
  }

  // Why the photo cannot be drawn on, if it cannot.
  get lock() {
    if (this.label?.isDeleted) return "This photo has been deleted.";
    const isApproved = this.label?.stored.status === "approved" && !this.isUnlocked;
    return isApproved ? "This label is approved. A change takes it out of the approved set." : null;
  }

  change(what, key = randomKey(), edit = null) {
    const { sha256, id } = this.label.stored;
    this.outbox.add({ sha256, id, who: this.data.who, do: what, key, edit });
  }

  draw(shape) {
    const key = randomKey();
    this.change("draw", key, { width: 0, ...shape, key, author: this.tab });
    this.show();
  }

  leave(what) {
    this.fingers.letGo();
    const { id, name, status } = this.label?.stored ?? this.broken;
    if (what) this.change(what);
    if (what === "delete") this.say(`Deleted ${name}. Restore it in the gallery.`);
    const isKept = status === "approved" && !this.outbox.changes.some((c) => c.id === id && c.edit);
    if (what === "submit") this.say(isKept ? `${name} stays approved.` : `Submitted ${name}.`);
    this.skipped = this.skipped.filter((other) => other !== id).concat(what ? [] : [id]);
    this.open(null);
  }

  // Opens that photo, or the next in the queue. With nothing to open, it keeps looking.
  async open(photo) {
    const turn = (this.turn = Symbol());
    this.fingers.letGo();
    Object.assign(this, { label: null, broken: null, isSettled: false, isUnlocked: false });
    Object.assign(this, { empty: "Opening…", news: {} });
    this.tools.corners = [];
    this.stage.show(null);
    while (!this.isClosed && turn === this.turn) {
      this.show();
      if (await this.tryOpening(photo).catch((error) => void (this.empty = `${error.message}.`))) break;
      this.show();
      await pause(IDLE_MS);
    }
    this.outbox.hurry();
    this.show();
    // The second tap of a double tap must not submit or delete a photo that nobody has seen.
    await pause(SETTLE_MS);
    this.isSettled = turn === this.turn;
    this.show();
  }

  async tryOpening(photo) {
    const finished = this.outbox.changes.filter((change) => ["submit", "delete"].includes(change.do));
    const { label, broken, waiting, following } = await this.ask("open", {
      tab: this.tab,
      who: this.data.who,
      photo,
      skipped: this.skipped,
      finished: finished.map((change) => change.id),
    });
    const image = label && (await this.picture(label.sha256).catch(() => null));
    if (this.isClosed) return true;
    this.waiting = waiting;
    this.broken = broken;
    if (image) {
      this.label = new OpenLabel(label, this.tab);
      this.label.update(this.outbox.changes);
      this.doubts = this.label.doubts;
      this.stage.show(image, this.label.mask, label);
      if (following) this.picture(following);
    } else if (label) {
      this.broken = { id: label.id, cause: `The picture of ${label.name} could not be loaded.` };
    }
    this.empty = waiting
      ? "Your colleagues have the photos that are left."
      : "Nothing is waiting to be labelled. Add photos, or review what has been submitted.";
    if (this.broken) this.empty = this.broken.cause;
    return Boolean(label || broken);
  }

  async sync(changes) {
    const label = this.isClosed ? null : this.label;
    const news = await this.ask("sync", {
      tab: this.tab,
      who: this.data.who,
      changes,
      shown: label && { sha256: label.stored.sha256, revision: label.stored.revision },
      known: label ? [...label.edits.keys()] : [],
      is_selecting: this.tools.tool === "select",
    });
    if (news.refusals.length) this.say(news.refusals.join(" "), 10);
    if (!news.label || label !== this.label) return;
    this.news = news;
    // A new first mask, from an import or a newer model, needs the photo opened again.
    if (news.label.base_id && news.label.base_id !== label.stored.base_id) this.open(label.stored.id);
    else label.hear(news.label);
  }

  drawMarks(context) {
    const { stage, tools, label } = this;
    if (this.showsDoubt && stage.opacity) {
      for (const outline of this.doubts) {
        stage.drawLine(context, [...outline, outline[0]], { dashes: [6, 7] });
      }
    }
    for (const edit of label.inForce) {
      if (edit.tool === "select") tools.drawRing(context, edit.points[0], 14); // Not answered yet.
    }
    tools.draw(context);
  }

  show() {
    if (this.isClosed) return;
    if (this.label?.update(this.outbox.changes)) {
      this.doubts = this.label.doubts;
      this.stage.redraw({ label: true });
    }
    this.stage.redraw();
    showButtons(this);
    showWords(this);
    showAddress(this);
  }
}

export default (component) => mount(Editor, component);
