function describe(state) {
  const lines = state.approaching.map((text) => text[0].toUpperCase() + text.slice(1) + ".");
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

  const ask = async (signal) => {
    const started = clocks();
    const response = await fetch(`/api/page/live?after=${state?.stamp ?? -1}`, { signal });
    if (!response.ok) throw new Error(response.statusText);
    const bytes = new Uint8Array(await response.arrayBuffer());
    const split = bytes.indexOf(10);
    const fresh = JSON.parse(new TextDecoder().decode(bytes.subarray(0, split)));
    if (split + 1 < bytes.length && !document.hidden) {
      const bitmap = await createImageBitmap(new Blob([bytes.subarray(split + 1)]));
      if (canvas.width !== bitmap.width) canvas.width = bitmap.width;
      if (canvas.height !== bitmap.height) canvas.height = bitmap.height;
      canvas.getContext("2d").drawImage(bitmap, 0, 0);
      bitmap.close();
      canvas.dataset.frames = Number(canvas.dataset.frames ?? 0) + 1;
    }
    [state, asked] = [fresh, started];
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
    if (audio && shown && heard !== shown) beep(heard);
    shown = heard;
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
    setText(part("problems"), [now?.hint, ...(now?.problems ?? [])].filter(Boolean).join(" "));
    part("label").disabled = !now?.stamp;
  };

  part("sound").onchange = (event) => {
    audio?.close();
    audio = event.target.checked ? new AudioContext() : null;
  };
  part("label").onclick = async () => {
    const answer = await fetch(`/api/page/label?stamp=${state.stamp}`, { method: "POST" })
      .then((response) => response.json())
      .catch(() => ({ detail: "It could not be sent." }));
    setText(part("sent"), answer.detail);
    setTimeout(() => setText(part("sent"), ""), 4000);
  };
  return watch({ ask, draw, forget: () => (state = null), pauseMs: 0 });
}
