// Tells drawing from pinching, panning and a resting hand.
//
// One finger, a pen or the mouse works the tool. Two fingers zoom and pan, as does the mouse with
// another button. A palm does nothing.

const PALM_PX = 72; // A contact this wide is no fingertip.
const STILL_PX = 10; // A finger that has moved less has only tapped.
const REST_MS = 1000; // A contact that lies still for so long may be a hand.
// A stroke this long and old is meant, and a second touch no longer turns it into a pinch.
const MEANT_PX = 40;
const MEANT_MS = 250;
const PEN_MS = 10_000; // For so long after a pen was near, fingers only move the picture.

function isPalm(event) {
  return event.pointerType === "touch" && Math.max(event.width, event.height) >= PALM_PX;
}

class Fingers {
  contacts = new Map();
  penSeenMs = -Infinity;

  // `begin(point)` starts the tool's work and gives { extend(point), finish(isTap), drop() },
  // or nothing if a drag should pan. Points are on the screen.
  constructor(page, stage, begin) {
    Object.assign(this, { stage, begin });
    const handlers = {
      pointerdown: (event) => this.land(event),
      pointermove: (event) => this.move(event),
      pointerup: (event) => this.lift(event),
      pointercancel: (event) => this.lift(event),
      contextmenu: (event) => event.preventDefault(),
    };
    for (const [name, handler] of Object.entries(handlers)) page.listen(stage.element, name, handler);
  }

  // A contact's role is "work", "pan", "rest" (it lies still, but may yet pinch) or "none".
  inRole = (role) => [...this.contacts.values()].filter((contact) => contact.role === role);
  isResting = (contact, event) =>
    contact.isTouch && contact.travel < STILL_PX && event.timeStamp - contact.sinceMs > REST_MS;
  isMeant = (contact, event) =>
    !contact.isTouch || (contact.travel > MEANT_PX && event.timeStamp - contact.sinceMs > MEANT_MS);

  assign(contact, role) {
    contact.work?.drop();
    contact.work = role === "work" ? this.begin(contact.at) : null;
    contact.role = role === "work" && !contact.work ? "pan" : role;
  }

  land(event) {
    if (!this.stage.image || isPalm(event)) return;
    this.stage.element.setPointerCapture(event.pointerId);
    const at = this.stage.pointOf(event);
    const isTouch = event.pointerType === "touch";
    const contact = { isTouch, at, start: at, travel: 0, sinceMs: event.timeStamp };
    contact.hasSize = event.width > 2;
    if (event.pointerType === "pen") this.penSeenMs = event.timeStamp;
    this.assign(contact, isTouch ? this.roleOfFinger(event) : this.roleOfPointer(event));
    this.contacts.set(event.pointerId, contact);
  }

  roleOfPointer(event) {
    // Whatever touches the screen as a pen lands is the hand that holds it.
    for (const contact of this.contacts.values()) this.assign(contact, "none");
    return event.button === 0 ? "work" : "pan";
  }

  roleOfFinger(event) {
    const [working] = this.inRole("work");
    if (working && this.isMeant(working, event)) return "none";
    if (working) this.assign(working, this.isResting(working, event) ? "rest" : "pan");
    const isPenInUse = event.timeStamp - this.penSeenMs < PEN_MS;
    return isPenInUse || this.inRole("pan").length ? "pan" : "work";
  }

  move(event) {
    if (event.pointerType === "pen") this.penSeenMs = event.timeStamp;
    const contact = this.contacts.get(event.pointerId);
    if (!contact) return;
    const [from, to] = [contact.at, this.stage.pointOf(event)];
    // A palm grows as it settles.
    if (isPalm(event) && !this.isMeant(contact, event)) this.assign(contact, "none");
    contact.at = to;
    contact.travel = Math.max(contact.travel, distance(contact.start, to));
    if (contact.role === "rest" && contact.travel > STILL_PX) {
      // It was the first finger of a slow pinch.
      const unsure = this.inRole("work").filter((other) => !this.isMeant(other, event));
      for (const finger of [contact, ...unsure]) this.assign(finger, unsure.length ? "pan" : "none");
    }
    if (contact.role === "pan") this.pinch(contact, from, to);
    if (contact.role === "work") {
      // A busy browser hands over several movements at once.
      const steps = event.getCoalescedEvents?.() ?? [];
      for (const step of [...steps, event]) contact.work.extend(this.stage.pointOf(step));
    }
  }

  pinch(contact, from, to) {
    const other = this.inRole("pan").find((each) => each !== contact)?.at;
    if (!other) return this.stage.pan(to[0] - from[0], to[1] - from[1]);
    const between = (point) => [(point[0] + other[0]) / 2, (point[1] + other[1]) / 2];
    const factor = Math.max(1, distance(to, other)) / Math.max(1, distance(from, other));
    this.stage.zoomBy(factor, between(from), between(to));
  }

  lift(event) {
    const contact = this.contacts.get(event.pointerId);
    this.contacts.delete(event.pointerId);
    if (!contact?.work) return;
    // A tablet cancels a contact that it takes for a palm.
    const isSlip = event.type === "pointercancel" && !this.isMeant(contact, event);
    // Where the screen tells that it was a fingertip, a long press is a careful dab.
    const wasHand = !contact.hasSize && this.isResting(contact, event);
    if (isSlip || wasHand) contact.work.drop();
    else contact.work.finish(contact.travel < STILL_PX);
  }

  // Before another photo is shown: a stroke under way ends here, on the photo that it began on.
  letGo() {
    for (const contact of this.inRole("work")) {
      if (contact.isTouch && contact.travel < STILL_PX) contact.work.drop();
      else contact.work.finish(contact.travel < STILL_PX);
    }
    this.contacts.clear();
  }
}
