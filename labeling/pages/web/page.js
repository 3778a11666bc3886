// What Label and Review share: asking the console, buttons and keys, and the line under the photo.

const SETTLE_MS = 600; // Longer than a double tap takes.
const ANSWER_MS = 60_000;
const NO_CONTACT = "No contact with the console";

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const distance = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);
const count = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;

// Gives the console's answer, or throws an error whose message can be shown.
async function ask(address, body) {
  const request = { signal: AbortSignal.timeout(ANSWER_MS) };
  if (body) {
    request.method = "POST";
    request.headers = { "Content-Type": "application/json" };
    request.body = JSON.stringify(body);
  }
  const answer = await fetch(address, request).catch(() => null);
  const content = await answer?.json().catch(() => null);
  if (answer?.ok && content) return content;
  if (typeof content?.detail === "string") throw new Error(content.detail);
  throw new Error(answer ? "The console could not do that" : NO_CONTACT);
}

class Page {
  // `actions` maps each button's data-do to a function of its data-value.
  constructor(root, data) {
    Object.assign(this, { root, data, actions: {}, life: new AbortController() });
    this.listen(window, "keydown", (event) => this.pressKey(event));
    // Leaving the name's field is what saves it, and gives us the keys back.
    this.listen(root, "pointerdown", () => document.activeElement?.closest("input")?.blur());
    this.listen(window, "resize", () => this.fillWindow());
    for (const button of root.querySelectorAll("[data-do]")) {
      const { key } = button.dataset;
      const name = button.ariaLabel ?? button.textContent.trim();
      button.title = key ? `${name} (${key.length > 1 ? key : key.toUpperCase()})` : name;
      this.onTap(button, () => this.press(button));
    }
    this.fillWindow();
  }

  find = (selector) => this.root.querySelector(selector);
  button = (name) => this.find(`[data-do="${name}"]`);
  ask = (route, body) => ask(`${this.data.routes}/${route}`, body);

  get isClosed() {
    return this.life.signal.aborted;
  }

  listen(target, name, handler, options) {
    target.addEventListener(name, handler, { signal: this.life.signal, ...options });
  }

  // A browser sends no click while a palm rests on the screen, so the pointer is followed instead.
  onTap(button, act) {
    let pointer = null;
    button.onpointerdown = (event) => {
      pointer = event.button === 0 && !isPalm(event) ? event.pointerId : null;
    };
    button.onpointerup = (event) => {
      if (event.pointerId === pointer) act();
      pointer = null;
    };
    button.onmousedown = (event) => event.preventDefault(); // With focus, it would take Enter.
    button.onclick = (event) => event.pointerType || event.detail || act(); // From the keyboard.
  }

  press(button) {
    if (!button.disabled) this.actions[button.dataset.do](button.dataset.value);
  }

  pressKey(event) {
    const focused = event.composedPath()[0];
    const isTyping = focused.matches?.("input:not([type=range]), textarea, select");
    const isForFocused = event.key === "Enter" && focused.matches?.("button, a");
    if (isTyping || isForFocused || event.altKey) return;
    let key = event.key.length > 1 ? event.key : event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) {
      if (!"zy".includes(key)) return;
      if (event.shiftKey) key = "y";
    }
    const button = this.find(`[data-key="${CSS.escape(key)}"]`);
    const pan = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[key];
    if (!button && !pan) return;
    event.preventDefault();
    if (pan) this.stage.pan(pan[0] * 120, pan[1] * 120);
    // A key that is held down must not work its way through the photos.
    else if (!event.repeat || "repeats" in button.dataset) this.press(button);
  }

  fillWindow() {
    this.root.style.height = `calc(100dvh - ${this.root.getBoundingClientRect().top}px)`;
  }

  // Hides the element when there is no text.
  write(selector, text) {
    const element = this.find(selector);
    if (element.textContent !== (text || "")) element.textContent = text || "";
    element.hidden = !text;
  }

  say(text, seconds = 4) {
    this.write(".toast", text);
    clearTimeout(this.toastTimer);
    this.toastTimer = setTimeout(() => this.write(".toast", ""), seconds * 1000);
  }

  // The photo, decoded. The last two are kept, so that asking early for the next saves the wait.
  picture(sha256) {
    this.pictures ??= new Map();
    let loading = this.pictures.get(sha256);
    if (!loading) {
      const image = new Image();
      image.src = `${this.data.routes}/photo/${sha256}`;
      loading = image.decode().then(() => image);
      loading.catch(() => this.pictures.delete(sha256));
    }
    this.pictures.delete(sha256);
    this.pictures = new Map([...[...this.pictures].slice(-1), [sha256, loading]]);
    return loading;
  }
}

// Streamlit calls a component again whenever its page runs. The work under way must outlast that.
function mount(Kind, component) {
  const root = component.parentElement.querySelector(".page");
  if (!root.page || root.page.isClosed) root.page = new Kind(root, component.data, component);
  root.page.data = component.data;
  return () => root.page.life.abort();
}
