// The list of one day's events. A day can have thousands, so only those near the cursor are drawn.

const NEAR = 15; // Cards on each side of the cursor.
const MOST_DAYS_SEARCHED = 31;

function eventWords(event) {
  if (event.use === "launch") {
    const answer = event.clear_to_launch ? "cleared" : event.override ? "flown against a hold" : "held";
    return ["Launch", [answer, event.pilot].filter(Boolean).join(", ")];
  }
  const reasons = event.causes.map(([words]) => words).filter((words) => words !== event.use);
  const shown = event.use === "unsure" ? reasons : [];
  return [capitalised(event.use), [duration(event.ended - event.started), ...shown].join(", ")];
}

function makeEventList(part, state, { pick }) {
  const list = part("events");
  let loaded = { day: null, events: [] };
  let cards = new Map(); // They outlast a redrawing, and so do their thumbnails.
  let thumbnails = Promise.resolve(); // One at a time, to leave room for scrubbing.

  const wanted = (events) => events.filter((event) => [event.use, ""].includes(part("filter").value));
  const fetchDay = (t) => askJson(`/api/page/history/day?day=${dayOf(t)}`);

  async function drawThumbnail(canvas) {
    const { at, launch } = canvas.dataset; // A launch's own picture outlasts those of history.
    const path = launch ? `/api/launches/${launch}/overlay.jpg` : `/api/page/history/thumbnail?at=${at}`;
    const jpeg = await askConsole(path).then((answer) => answer.blob(), () => null);
    canvas.hidden = !jpeg?.size;
    if (canvas.hidden) return;
    const bitmap = await createImageBitmap(jpeg, { resizeWidth: 240, resizeQuality: "medium" });
    [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
    canvas.getContext("2d").drawImage(bitmap, 0, 0);
  }

  const inSight = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      inSight.unobserve(target);
      thumbnails = thumbnails.then(() => target.isConnected && drawThumbnail(target)).catch(() => {});
    }
  });

  function makeCard(event) {
    const [title, detail] = eventWords(event);
    const [card, canvas, text] = [element("button", "", "event"), element("canvas", ""), element("div", "")];
    card.dataset.use = event.use;
    Object.assign(canvas.dataset, { at: event.at, launch: event.id ?? "" });
    text.append(element("b", `${clockOf(event.started)} ${title}`), element("span", detail));
    card.append(canvas, text);
    card.title = event.causes?.map(([words, seconds]) => `${words} ${duration(seconds)}`).join(", ") ?? detail;
    card.onclick = () => pick(event);
    inSight.observe(canvas);
    return card;
  }

  function moreButton(count, word, event) {
    const button = element("button", `${count} ${word}`, "more");
    button.onclick = () => pick(event);
    return count > 0 ? [button] : [];
  }

  function draw({ scroll }) {
    const events = wanted(loaded.events);
    const current = Math.max(0, events.findLastIndex((event) => event.started <= state.cursor));
    const [first, end] = [Math.max(0, current - NEAR), current + NEAR + 1];
    const near = events.slice(first, end).reverse();
    const keys = near.map((event) => JSON.stringify(event));
    cards = new Map(near.map((event, n) => [keys[n], cards.get(keys[n]) ?? makeCard(event)]));
    near.forEach((event, n) => (cards.get(keys[n]).ariaCurrent = event.started <= state.cursor && state.cursor < event.ended));
    const scrolled = list.scrollTop;
    list.replaceChildren(
      ...moreButton(events.length - end, "later", events[end]),
      ...cards.values(),
      ...moreButton(first, "earlier", events[first - 1]),
    );
    if (!events.length) list.textContent = "None on this day.";
    const card = cards.get(JSON.stringify(events[current]));
    const isInSight = card && card.offsetTop >= scrolled && card.offsetTop + card.offsetHeight <= scrolled + list.clientHeight;
    list.scrollTop = scroll && card && !isInSight ? card.offsetTop - list.clientHeight / 2 : scrolled;
    part("day").textContent = dateInWords(state.cursor);
  }

  async function show({ afresh = false } = {}) {
    const day = dayOf(state.cursor);
    if (day !== loaded.day || (afresh && day === dayOf(state.view.now))) loaded = { events: await fetchDay(state.cursor), day };
    draw({ scroll: !afresh });
  }

  // To the nearest event before (-1) or after (1) the cursor, on another day if need be.
  async function step(way) {
    for (let days = 0; days < MOST_DAYS_SEARCHED; days++) {
      const t = state.cursor + way * days * DAY;
      if (t < state.view.first - DAY || t > state.view.now + DAY) return;
      const events = wanted(dayOf(t) === loaded.day ? loaded.events : await fetchDay(t));
      const found = way > 0 ? events.find((e) => e.at > state.cursor) : events.findLast((e) => e.at < state.cursor);
      if (found) return pick(found);
    }
  }

  const launchAt = (t) => loaded.events.find((event) => event.id && event.at === Math.floor(t));
  return { show, step, launchAt, stop: () => inSight.disconnect() };
}
