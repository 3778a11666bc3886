// Shows each doubtful moment, and sends the answers. Pictures are fetched ahead and answers are
// sent behind, so a tap never waits for the network.
const ROUTE = "api/page/quick-check";
const FETCHED_AHEAD = 6;
const PICTURE_MS = 125;
const FIRST_PICTURE_TURNS = 3; // The loop rests on the picture that the answer is about.
const UNSEEN_MS = 300; // A tap this soon is the second half of a double tap.
const RETRY_MS = 1000;
const REFILL_MS = 10000;
const KEYS = { 1: "something", 2: "nothing", 3: "cannot_tell" };
const BOX_COLOUR = "#ff4dff";

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// Sends answers in order, each until it has arrived. It goes on after the page is left.
class Outbox {
  unsent = [];

  constructor(tell) {
    this.tell = tell;
  }

  warnOfLoss = (event) => event.preventDefault();

  async send(id, fields) {
    this.unsent.push(`${ROUTE}/${id}?${new URLSearchParams(fields)}`);
    if (this.unsent.length > 1) return;
    window.addEventListener("beforeunload", this.warnOfLoss);
    while (this.unsent.length) {
      const response = await fetch(this.unsent[0], { method: "PUT" }).catch(() => null);
      if (response?.ok || response?.status === 422) {
        const refusal = response.ok ? "" : (await response.json().catch(() => ({}))).detail;
        this.unsent.shift();
        this.tell(refusal);
      } else {
        this.tell(`Not saved yet: ${this.unsent.length}. Keep this page open; it tries again.`);
        await pause(RETRY_MS);
      }
    }
    window.removeEventListener("beforeunload", this.warnOfLoss);
  }
}

// The loop and the whole frame. Null if the moment is gone.
async function fetchPictures(id) {
  for (;;) {
    try {
      const responses = await Promise.all(["loop", "frame"].map((part) => fetch(`${ROUTE}/${id}/${part}`)));
      if (responses.some((response) => response.status === 422)) return null;
      return await Promise.all(responses.map(async (each) => createImageBitmap(await each.blob())));
    } catch {
      await pause(RETRY_MS);
    }
  }
}

// `box` and `shown` are left, top, right and bottom, in fractions of the frame.
function drawBox(canvas, box, shown) {
  const x = (at) => ((at - shown[0]) / (shown[2] - shown[0])) * canvas.width;
  const y = (at) => ((at - shown[1]) / (shown[3] - shown[1])) * canvas.height;
  const pen = canvas.getContext("2d");
  pen.strokeStyle = BOX_COLOUR;
  pen.lineWidth = 3;
  pen.strokeRect(x(box[0]), y(box[1]), x(box[2]) - x(box[0]), y(box[3]) - y(box[1]));
}

class QuickCheck {
  waiting = [];
  answered = [];
  seenIds = new Set();
  showing = null;

  constructor(root) {
    this.root = root;
    this.outbox = new Outbox((message) => this.tell(message));
    for (const button of root.querySelectorAll("[data-answer]")) {
      button.onclick = () => this.answer(button.dataset.answer);
    }
    this.part("undo").onclick = () => this.undo();
  }

  part(name) {
    return this.root.querySelector(`.${name}`);
  }

  tell(message) {
    this.part("notice").textContent = message;
    this.root.dataset.unsent = this.outbox.unsent.length;
  }

  async refill() {
    if (this.waiting.length > FETCHED_AHEAD) return;
    const response = await fetch(ROUTE).catch(() => null);
    if (!response) return;
    const body = await response.json();
    if (!response.ok) return this.tell(body.detail);
    for (const moment of body.filter(({ id }) => !this.seenIds.has(id))) {
      this.seenIds.add(moment.id);
      this.waiting.push(moment);
    }
    if (!this.showing) this.showNext();
    this.showCount();
  }

  showCount() {
    const counts = `${this.answered.length} answered, ${this.waiting.length} left`;
    this.part("count").textContent = counts;
    this.part("undo").disabled = !this.answered.length;
  }

  async showNext() {
    const [moment] = this.waiting;
    this.showing = null;
    this.root.dataset.state = moment ? "loading" : "empty";
    this.showCount();
    for (const each of this.waiting.slice(0, FETCHED_AHEAD)) each.pictures ??= fetchPictures(each.id);
    const pictures = await moment?.pictures;
    if (!moment || moment !== this.waiting[0]) return;
    if (!pictures) {
      this.waiting.shift();
      return this.showNext();
    }
    const [loop, frame] = pictures;
    this.showing = { moment, loop, turn: 0, since: performance.now() };
    this.play();
    const whole = Object.assign(this.part("frame"), { width: frame.width, height: frame.height });
    whole.getContext("2d").drawImage(frame, 0, 0);
    drawBox(whole, moment.shown, [0, 0, 1, 1]);
    const style = { dateStyle: "medium", timeStyle: "short" };
    this.part("when").textContent = new Date(moment.taken * 1000).toLocaleString([], style);
    Object.assign(this.root.dataset, { state: "asking", moment: moment.id });
  }

  play() {
    if (!this.showing) return;
    const { moment, loop } = this.showing;
    const [canvas, side] = [this.part("loop"), loop.height];
    const rest = FIRST_PICTURE_TURNS - 1;
    const picture = Math.max(0, (this.showing.turn++ % (loop.width / side + rest)) - rest);
    canvas.getContext("2d").drawImage(loop, picture * side, 0, side, side, 0, 0, canvas.width, canvas.height);
    drawBox(canvas, moment.box, moment.shown);
  }

  answer(answer) {
    if (!this.showing || performance.now() - this.showing.since < UNSEEN_MS) return;
    const moment = this.waiting.shift();
    moment.who = this.who;
    this.answered.push(moment);
    delete this.answered.at(-FETCHED_AHEAD)?.pictures;
    this.outbox.send(moment.id, { who: moment.who, answer });
    this.tell("");
    this.showNext();
  }

  undo() {
    const moment = this.answered.pop();
    if (!moment) return;
    this.waiting.unshift(moment);
    this.outbox.send(moment.id, { who: moment.who });
    this.tell("");
    this.showNext();
  }

  onKey = (event) => {
    const isTyping = event.composedPath()[0].matches?.("input, textarea");
    if (isTyping || event.repeat) return;
    if (event.key.toLowerCase() === "z") this.undo();
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (event.key in KEYS && !isShortcut) this.answer(KEYS[event.key]);
  };

  start() {
    this.timers = [setInterval(() => this.play(), PICTURE_MS), setInterval(() => this.refill(), REFILL_MS)];
    document.addEventListener("keydown", this.onKey);
    this.refill();
  }

  stop() {
    this.timers?.forEach(clearInterval);
    document.removeEventListener("keydown", this.onKey);
  }
}

// Streamlit runs this again whenever the name changes, so the state is kept on the element.
export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".quick-check");
  const check = (root.check ??= new QuickCheck(root));
  check.who = data.who;
  check.stop();
  check.start();
  return () => check.stop();
}
