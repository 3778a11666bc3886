const RECENT_EVERY_MS = 1000;

function describe(state) {
  const lines = state.approaching.map((text) => capitalised(text) + ".");
  const ranges = state.obstacles.filter((o) => o.blocking && o.range_m).map((o) => o.range_m);
  if (ranges.length) lines.push(`Nearest at about ${Math.round(Math.min(...ranges))} m.`);
  if (state.clear_in_s) lines.push(`Clear in about ${Math.ceil(state.clear_in_s)} s.`);
  const heading = state.suggested_heading_deg;
  if (heading !== null && state.verdict === "unsafe") {
    lines.push(`Nearest clear heading: ${Math.abs(heading)}° ${heading < 0 ? "left" : "right"}.`);
  }
  return [...lines, state.detail].filter(Boolean).join(" ");
}

export default function ({ parentElement }) {
  const part = (name) => parentElement.querySelector("." + name);
  const canvas = part("picture");
  let state = null;
  let asked = null;
  let shown = null;
  let audio = null;
  let isCleared = false;
  const withdrawClearance = connectLaunching(part, () => isCleared);

  const ask = async (signal) => {
    const started = clocks();
    const [fresh, jpeg] = await askWithPicture(`/api/page/live?after=${state?.stamp ?? -1}`, { signal });
    if (jpeg && !document.hidden) {
      const bitmap = await createImageBitmap(jpeg);
      if (canvas.width !== bitmap.width) canvas.width = bitmap.width;
      if (canvas.height !== bitmap.height) canvas.height = bitmap.height;
      canvas.getContext("2d").drawImage(bitmap, 0, 0);
      bitmap.close();
      canvas.dataset.frames = Number(canvas.dataset.frames ?? 0) + 1;
    }
    [state, asked] = [fresh, started];
    part("headings").hidden = !fresh.plan;
    if (fresh.plan && !document.hidden) drawPlan(part("plan"), fresh);
  };

  const beep = (look) => {
    const tone = audio.createOscillator();
    tone.frequency.value = look === "safe" ? 880 : 294;
    tone.connect(audio.destination);
    tone.start();
    tone.stop(audio.currentTime + (look === "safe" ? 0.12 : 0.45));
  };

  const draw = () => {
    // The answer was made no earlier than `waited_s` after we asked, so no clock needs syncing.
    const sinceAnswer = state ? secondsSince(asked) - state.waited_s : Infinity;
    const now = state && sinceAnswer < state.valid_for_s ? state : null;
    const heard = now?.verdict ?? "silent";
    if (audio?.state === "running" && shown && heard !== shown) beep(heard);
    shown = heard;
    isCleared = Boolean(now?.clear_to_launch);
    if (!isCleared) withdrawClearance();
    // A hidden tab's timers are too slow to take a verdict down in time.
    const look = document.hidden ? "silent" : heard;
    part("live").dataset.look = look;
    part("live").dataset.picture = Boolean(now?.stamp) && !document.hidden;
    part("icon").setAttribute("d", LOOKS[look][1]);
    setText(part("word"), LOOKS[look][0]);
    const advice = now ? now.advice.join(" ") || "The way is clear." : "";
    setText(part("advice"), advice || "No fresh word from the tower. Check the way yourself.");
    setText(part("detail"), now ? describe(now) : "");
    const kind = now?.source.startsWith("simulator") ? "SIMULATION" : "REPLAY";
    setText(part("mark"), now?.stamp && !now.live ? `${kind}: not a live camera` : "");
    setText(part("pixels"), now?.stamp ? `${now.obstacle_pixels} (limit ${now.threshold})` : "–");
    const age = now?.frame_age_s == null ? null : now.frame_age_s + Math.max(0, sinceAnswer);
    setText(part("age"), age === null ? "–" : `${age.toFixed(1)} s`);
    setText(part("source"), state?.source.split("/").pop() ?? "–");
    const problems = (now?.problems ?? []).filter((problem) => problem !== now.not_kept);
    setText(part("problems"), [now?.hint, ...problems].filter(Boolean).join(" "));
    setText(part("not-kept"), state?.not_kept ?? "");
    setText(part("sound-words"), audio?.state === "suspended" ? "Sound: tap the page once" : "Sound on change");
    part("label").disabled = !now?.stamp;
  };

  const setSound = (isOn) => {
    audio?.close();
    audio = isOn ? new AudioContext() : null;
  };
  // After a reload a browser plays nothing until the page has been touched.
  const allowSound = () => audio?.resume();
  part("sound").checked = localStorage.getItem("safelaunch-sound") === "true";
  setSound(part("sound").checked);
  document.addEventListener("click", allowSound);
  part("sound").onchange = ({ target }) => {
    localStorage.setItem("safelaunch-sound", target.checked);
    setSound(target.checked);
  };
  part("label").onclick = async () => {
    const sending = askJson("/api/page/label", { method: "POST" });
    setText(part("sent"), await sending.then((answer) => answer.detail, (error) => error.message));
    setTimeout(() => setText(part("sent"), ""), 4000);
  };
  const showRecent = () => askJson("/api/page/recent").then((recent) => drawRecent(part("recent"), recent), () => {});
  const recentTimer = setInterval(() => document.hidden || showRecent(), RECENT_EVERY_MS);
  showRecent();
  const stopWatching = watch({ ask, draw, forget: () => (state = null), pauseMs: 0 });
  return () => {
    document.removeEventListener("click", allowSound);
    clearInterval(recentTimer);
    setSound(false);
    stopWatching();
  };
}
