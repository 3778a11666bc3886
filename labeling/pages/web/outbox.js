// Changes on their way to the console. Each stays in the browser's storage until the console has
// confirmed it, so it outlasts a lost connection, a restart of the console and a reload.

const OUTBOX = "safelaunch-outbox-";
const BATCH = 25;
const RETRY_MS = 1000;
const IDLE_MS = 3000; // With nothing to send, the editor still asks what others have done.

const randomKey = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

// Storage can be full or turned off. The editor then works on, with what it has in memory.
function ifStorable(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

// Names this browser tab, also after a reload. An edit can be undone only in the tab that drew it.
function nameOfTab() {
  const name = ifStorable(() => sessionStorage.getItem("safelaunch-tab")) ?? randomKey();
  ifStorable(() => sessionStorage.setItem("safelaunch-tab", name));
  return name;
}

class Outbox {
  trouble = null;
  serial = 0;

  // `send(changes)` resolves once they are saved. `onNews` is called after each try.
  constructor(page, send, onNews) {
    Object.assign(this, { page, send, onNews });
    const names = ifStorable(() => Object.keys(localStorage)) ?? [];
    const left = names.filter((name) => name.startsWith(OUTBOX)).sort();
    this.changes = left.map((name) => ifStorable(() => JSON.parse(localStorage[name]))).filter(Boolean);
    page.listen(window, "beforeunload", (event) => this.changes.length && event.preventDefault());
  }

  add(change) {
    const name = `${OUTBOX}${Date.now()}-${String(this.serial++).padStart(6, "0")}-${randomKey()}`;
    this.changes.push({ ...change, name });
    ifStorable(() => localStorage.setItem(name, JSON.stringify(this.changes.at(-1))));
    this.hurry();
  }

  hurry() {
    this.isHurried = true;
    this.wake?.();
  }

  // One batch at a time, so that changes arrive in order. After the page is left, until all are sent.
  async run() {
    while (this.changes.length || !this.page.isClosed) {
      const batch = this.changes.slice(0, BATCH);
      this.isHurried = false;
      try {
        if (batch.length || !document.hidden) await this.send(batch);
        this.changes.splice(0, batch.length);
        for (const { name } of batch) ifStorable(() => localStorage.removeItem(name));
        this.trouble = null;
      } catch (error) {
        this.trouble = error.message;
      }
      this.onNews();
      if (this.trouble) await pause(RETRY_MS);
      else if (!this.changes.length && !this.isHurried) {
        await Promise.race([pause(IDLE_MS), new Promise((resolve) => (this.wake = resolve))]);
      }
    }
  }
}
