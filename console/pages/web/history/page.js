// Ties the timeline, the stage and the list together.

const ZOOMS = { Year: 365 * DAY, Month: 30 * DAY, Week: 7 * DAY, Day: DAY, Hour: HOUR, "10 min": 600, Minute: MINUTE };
const [LEAST_SPAN, MOST_SPAN] = [20, 3650 * DAY];
const REFRESH_MS = 5000, PLAY_STEP_MS = 250, LIST_AFTER_MS = 250;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export default function ({ parentElement }) {
  const part = (name) => parentElement.querySelector("." + name);
  // `cursor` is the second that is wanted, and `shown` the one on the stage.
  const state = { start: Date.now() / 1000 - HOUR, span: HOUR, cursor: 0, shown: null, view: null };
  let isFollowing = true; // The cursor stays at the present until someone moves it.
  let [player, listTimer] = [null, null];

  const showing = (work) =>
    work.then(
      () => (part("trouble").hidden = true),
      (error) => Object.assign(part("trouble"), { hidden: false, textContent: error.message }),
    );

  // One request at a time, and then one more if it was called meanwhile: a drag never queues up.
  function latestOnly(job) {
    let [isRunning, isWanted] = [false, false];
    return async () => {
      isWanted = true;
      if (isRunning) return;
      for (isRunning = true; isWanted; ) {
        isWanted = false;
        await showing(job());
      }
      isRunning = false;
    };
  }

  async function fetchView() {
    const [start, end] = [Math.max(0, Math.floor(state.start)), Math.ceil(state.start + state.span)];
    state.view = await askJson(`/api/page/history/view?start=${start}&end=${end}`);
    utcOffsets = state.view.utc_offsets;
    draw();
    showTotals(start, end);
    part("timeline").dataset.span = end - start;
  }

  function showTotals(start, end) {
    const { seconds, unsure, availability, launch_count, not_live_s } = state.view;
    const total = (use, text) => {
      const span = element("span", text);
      span.dataset.use = use;
      return span;
    };
    const reasons = unsure.map(([words, each]) => `${words} ${duration(each)}`).join(", ");
    const detail = (use) => (use === "unsure" ? ` (${reasons})` : "");
    part("totals").replaceChildren(
      ...USES.filter((use) => seconds[use]).map((use) => total(use, `${capitalised(use)} ${duration(seconds[use])}${detail(use)}`)),
      ...(launch_count ? [total("launch", `${launch_count} launch ${launch_count > 1 ? "requests" : "request"}`)] : []),
    );
    const share = `Could answer in ${Math.floor(availability * 1000) / 10}% of daylight`;
    part("availability").textContent = availability !== null ? share : not_live_s ? "Not a live camera" : "";
    for (const button of part("zooms").children) button.ariaPressed = ZOOMS[button.textContent] === state.span;
    if (!part("export").open) {
      [part("from").value, part("to").value] = [dayOf(start), dayOf(Math.min(end, state.view.now))];
      linkExports();
    }
  }

  function linkExports() {
    const days = ["from", "to"].filter((name) => part(name).value).map((name) => `${name}=${part(name).value}`);
    part("report").href = `/api/report.html?${days.join("&")}`;
    part("csv").href = `/api/events.csv?${days.join("&")}`;
  }

  function setView(start, span = state.span) {
    state.span = clamp(span, LEAST_SPAN, MOST_SPAN);
    state.start = clamp(start, state.view.first - state.span, state.view.now - 0.96 * state.span);
    draw();
    loadView();
  }

  function placeCursor(t) {
    state.cursor = Math.floor(clamp(t, state.view.first, state.view.now - 1));
    const isInView = state.start <= state.cursor + 1 && state.cursor < state.start + state.span;
    if (isInView) draw();
    else setView(state.cursor - state.span / 2);
    if (!part("go-to").matches(":focus")) part("go-to").value = isoOf(state.cursor);
    part("timeline").ariaValueText = isoOf(state.cursor);
  }

  function moveTo(t) {
    isFollowing = false;
    stage.closeLaunch();
    placeCursor(t);
    loadMoment();
    clearTimeout(listTimer);
    listTimer = setTimeout(() => showing(list.show()), LIST_AFTER_MS);
  }

  function pick(event) {
    moveTo(event.at);
    if (event.id) showing(stage.showLaunch(event.id));
  }

  function play(isOn) {
    clearInterval(player);
    const next = () => (state.cursor + 1 < state.view.now ? moveTo(state.cursor + 1) : play(false));
    player = isOn ? setInterval(next, PLAY_STEP_MS) : null;
    part("play").textContent = isOn ? "Pause" : "Play";
  }

  // Twice, since only the view of that time tells whether summer time was in force.
  async function goTo(siteMs) {
    const guess = fromSiteDate(siteMs);
    moveTo(guess);
    await fetchView();
    if (state.cursor === guess && fromSiteDate(siteMs) !== guess) moveTo(fromSiteDate(siteMs));
  }

  function goToNow() {
    setView(state.view.now);
    moveTo(state.view.now);
    isFollowing = true;
  }

  const stage = makeStage(part, state, { follow: placeCursor });
  const list = makeEventList(part, state, { pick });
  const [loadView, loadMoment] = [latestOnly(fetchView), latestOnly(stage.showMoment)];
  const pan = (seconds) => {
    isFollowing = false;
    setView(state.start + seconds);
  };
  const zoomTo = (span, anchor) => {
    const kept = clamp(span, LEAST_SPAN, MOST_SPAN);
    setView(anchor - ((anchor - state.start) * kept) / state.span, kept);
  };
  const draw = makeTimeline(part("timeline"), state, {
    scrub: moveTo,
    pan,
    zoom: (factor, anchor) => {
      isFollowing = false;
      zoomTo(state.span * factor, anchor);
    },
    pickLaunch: async (t) => {
      moveTo(t);
      await showing(list.show({ afresh: true }));
      pick(list.launchAt(t) ?? { at: t });
    },
  });

  function connectControls() {
    const clicks = {
      back: () => moveTo(state.cursor - 1),
      on: () => moveTo(state.cursor + 1),
      previous: () => showing(list.step(-1)),
      next: () => showing(list.step(1)),
      play: () => play(!player),
      earlier: () => pan(-state.span / 2),
      later: () => pan(state.span / 2),
      now: goToNow,
      close: () => moveTo(state.cursor),
      marks: () => void loadMoment(),
      send: async () => {
        isFollowing = false;
        const sending = askJson(`/api/page/history/label?at=${state.shown}`, { method: "POST" });
        part("sent").textContent = "Sending…";
        part("sent").textContent = await sending.then((answer) => answer.detail, (error) => error.message);
        loadView();
      },
    };
    for (const [name, act] of Object.entries(clicks)) part(name).onclick = act;
    const keys = { ArrowLeft: "back", ArrowRight: "on", PageUp: "previous", PageDown: "next", " ": "play" };
    part("history").onkeydown = (event) => {
      const isTaken = event.target.matches("input, select, video") || (event.key === " " && event.target !== part("timeline"));
      if (isTaken || !keys[event.key]) return;
      event.preventDefault();
      clicks[keys[event.key]]();
    };
    const zoomButton = ([name, span]) => Object.assign(element("button", name), { onclick: () => setView(state.cursor - span / 2, span) });
    part("zooms").replaceChildren(...Object.entries(ZOOMS).map(zoomButton));
    part("go-to").onchange = ({ target }) => target.value && showing(goTo(Date.parse(target.value + "Z")));
    part("filter").onchange = () => showing(list.show());
    part("from").onchange = part("to").onchange = linkExports;
  }

  async function open() {
    await fetchView();
    state.span = Object.values(ZOOMS).findLast((span) => span >= clamp(state.view.now - state.view.first, 600, HOUR));
    connectControls();
    goToNow();
    part("timeline").focus({ preventScroll: true });
  }

  async function refresh() {
    if (!state.view) return open();
    await fetchView();
    if (isFollowing) goToNow();
    await list.show({ afresh: true });
  }

  showing(open());
  const refresher = setInterval(latestOnly(async () => document.hidden || refresh()), REFRESH_MS);
  const resizing = new ResizeObserver(draw);
  resizing.observe(part("timeline"));
  return () => {
    [refresher, player, listTimer].forEach(clearInterval);
    resizing.disconnect();
    list.stop();
  };
}
