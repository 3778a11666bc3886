// Review: one large picture with a swipe between photo and label, or the contact sheet.

class Review extends Page {
  waiting = [];
  leftOut = new Set(); // Numbers of the photos that were unticked on a sheet.

  constructor(root, data, { setTriggerValue }) {
    super(root, data);
    this.stage = new Stage(this, (context) => this.drawMarks(context));
    this.fingers = new Fingers(this, this.stage, (point) => this.beginSwipe(point));
    const sheet = (this.sheet = new Sheet(this));
    this.actions = {
      view: (view) => this.open(view, view === "one" ? this.label?.id : 0),
      step: (by) => this.step(Number(by)),
      jump: () => this.jump(),
      fit: () => this.jump(-1),
      panel: (name) => (this.panel = this.panel === name ? null : name),
      correct: () => setTriggerValue("correct", this.label.id),
      approve: () => this.decide("approved", [this.label]),
      tick: (which) => sheet.tick(sheet.cards, which === "all"),
      turn: () => this.open("sheet", sheet.cards.at(-1).photo.id + 1),
      approveSheet: () => this.decide("approved", sheet.ticked.map((card) => card.shown)),
    };
    this.find("form").onsubmit = (event) => {
      event.preventDefault();
      const comment = this.find("form input").value.trim();
      if (!comment) this.say("Say what should be changed before sending it back.");
      else if (this.isSettled) this.decide("sent back", [this.label], comment);
    };
    this.open(data.view === "sheet" ? "sheet" : "one");
  }

  press(button) {
    super.press(button);
    this.show();
    if (this.panel === "back") this.find("form input").focus();
  }

  // Shows the first waiting photo whose number is at least `from`, or a sheet that starts with it.
  // What is shown changes only here, so a colleague's work cannot swap it under the reviewer.
  async open(view, from = 0) {
    const turn = (this.turn = Symbol());
    const isCurrent = () => turn === this.turn && !this.isClosed;
    Object.assign(this, { view, label: null, panel: null, place: -1, swipe: 0, isSettled: false });
    this.empty = "Opening…";
    this.find("form input").value = "";
    this.fingers.letGo();
    this.stage.show(null);
    this.sheet.fill([]);
    this.show();
    while (isCurrent() && !(await this.tryOpening(from, isCurrent))) {
      this.show();
      await pause(3000);
    }
    this.show();
    // The second tap of a double tap must not approve what nobody has seen.
    await pause(SETTLE_MS);
    this.isSettled ||= isCurrent();
    this.show();
  }

  async tryOpening(from, isCurrent) {
    try {
      this.waiting = await this.ask("submitted");
    } catch (error) {
      this.empty = `${error.message}.`;
      return false;
    }
    if (!isCurrent()) return true;
    this.at = Math.max(0, this.waiting.findIndex((photo) => photo.id >= from));
    const photos = this.waiting.slice(this.at);
    this.empty = photos.length ? null : "Nothing is waiting for review.";
    if (!photos.length) return false;
    if (this.view === "sheet") await this.sheet.fill(photos);
    else await this.openOne(photos, isCurrent);
    return true;
  }

  async openOne([{ sha256, name }, following], isCurrent) {
    const [label, image] = await Promise.allSettled([this.ask(`review/${sha256}`), this.picture(sha256)]);
    if (!isCurrent()) return;
    if (label.reason || image.reason) {
      this.empty = label.reason?.message ?? `The picture of ${name} could not be loaded.`;
      return;
    }
    this.label = label.value;
    this.stage.show(image.value, unpackMask(this.label), this.label);
    if (following) this.picture(following.sha256);
  }

  step(by) {
    this.open("one", this.waiting.at((this.at + by) % this.waiting.length).id);
  }

  async decide(status, labels, comment = "") {
    this.isSettled = false;
    const photos = labels.map(({ sha256, revision }) => ({ sha256, revision }));
    const decision = { who: this.data.who, status, photos, comment };
    try {
      const { refusals } = await this.ask("decide", decision);
      const done = labels.length - refusals.length;
      const what = this.view === "one" ? labels[0].name : count(done, "label");
      this.say([done && `${what}: ${status}.`, ...refusals].filter(Boolean).join(" "), done ? 4 : 10);
      this.open(this.view, this.view === "sheet" ? 0 : labels[0].id + (refusals.length ? 0 : 1));
    } catch (error) {
      this.say(`${error.message}. Try again.`, 10);
      this.isSettled = true;
      this.show();
    }
  }

  // After the last place comes the whole photo again.
  jump(place = this.place + 1) {
    this.place = place < this.label.places.length ? place : -1;
    if (this.place < 0) this.stage.fit();
    else this.stage.goTo(this.label.places[this.place]);
  }

  beginSwipe(start) {
    const before = this.swipe;
    const moveTo = (swipe) => {
      this.swipe = clamp(swipe, 0, 1);
      this.stage.redraw();
    };
    const extend = ([x]) => moveTo(x / this.stage.width);
    return { extend, finish: (isTap) => isTap && extend(start), drop: () => moveTo(before) };
  }

  // Left of the swipe's line is the bare photo, and right of it the label.
  drawMarks(context) {
    const { stage } = this;
    const x = clamp(this.swipe * stage.width, Math.max(0, stage.left), stage.left + stage.size[0]);
    stage.overlay.style.clipPath = `inset(0 0 0 ${x}px)`;
    const [across] = stage.onPhoto([x, 0]);
    stage.drawLine(context, [[across, 0], [across, 1]]);
    context.beginPath();
    context.arc(clamp(x, 18, stage.width - 18), stage.height / 2, 17, 0, 2 * Math.PI);
    Object.assign(context, { fillStyle: "#fff" }).fill();
    Object.assign(context, { fillStyle: "#000", font: "bold 18px sans-serif", textAlign: "center" });
    context.fillText("‹ ›", clamp(x, 18, stage.width - 18), stage.height / 2 + 6);
    for (const [place, [left, top, right, bottom]] of this.label.places.entries()) {
      if (place !== this.place && this.label.place_is !== "Change") continue;
      const corners = [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]];
      stage.drawLine(context, corners, { dashes: place === this.place ? [] : [6, 7] });
    }
  }

  show() {
    const { label, sheet, waiting, isSettled, view } = this;
    const isOne = view === "one";
    this.root.dataset.view = view;
    const enabled = {
      step: isOne && waiting.length > 1,
      jump: label?.places.length,
      fit: label,
      panel: label,
      correct: label,
      approve: label && isSettled,
      turn: sheet.cards.length && waiting.length > sheet.cards.length,
      approveSheet: sheet.ticked.length && isSettled,
    };
    for (const button of this.root.querySelectorAll("[data-do]")) {
      const { do: name, value } = button.dataset;
      button.disabled = name in enabled && !enabled[name];
      if (name === "view" || name === "panel") button.setAttribute("aria-pressed", value === this[name]);
    }
    for (const panel of this.root.querySelectorAll(".panel")) {
      panel.hidden = panel.dataset.name !== this.panel;
    }
    this.button("approveSheet").textContent = `Approve ${sheet.ticked.length}`;
    this.find(".history").textContent = label?.history.join("\n") ?? "";
    const places = label?.places.length;
    const place = `${label?.place_is} ${this.place + 1} of ${places}`;
    this.write(".place", label && (this.place < 0 ? count(places, label.place_is.toLowerCase()) : place));
    this.write(".empty", this.empty);
    this.write(".notice", label?.notes.join("\n"));
    this.write(".name", label?.name);
    const which = isOne ? `${label?.origin} · ${this.at + 1}` : sheet.cards.length;
    this.write(".facts", (label || sheet.cards.length) && `${which} of ${waiting.length} waiting`);
    const hint = isOne ? "Drag across to swipe between photo and label." : "Tap a label to leave it out.";
    this.write(".hint", !this.empty && hint);
  }
}

export default (component) => mount(Review, component);
