// The stage: the picture of one moment, or the video of one launch.

const MARK_COLOURS = { obstacles: "#ff4030", doubts: "#ffd600" };
const USE_OF_VERDICT = { safe: "safe", unsafe: "blocked", unsure: "unsure" };

function element(tag, text, className) {
  return Object.assign(document.createElement(tag), { textContent: text, className: className ?? "" });
}

function listFacts(list, facts) {
  const given = Object.entries(facts).filter(([, value]) => value);
  list.replaceChildren(...given.flatMap(([name, value]) => [element("dt", name), element("dd", value)]));
}

function drawMarks(pen, marks) {
  const { width, height } = pen.canvas;
  const box = ([left, top, right, bottom], margin) =>
    pen.strokeRect(left * width - margin, top * height - margin, (right - left) * width + 2 * margin, (bottom - top) * height + 2 * margin);
  [pen.strokeStyle, pen.lineWidth] = ["#fff", 2];
  if (marks.window) box(marks.window, -1);
  pen.beginPath();
  for (const [x, y] of marks.corridor ?? []) pen.lineTo(x * width, y * height);
  pen.stroke();
  for (const [kind, colour] of Object.entries(MARK_COLOURS)) {
    pen.strokeStyle = colour;
    for (const sides of marks[kind] ?? []) box(sides, 5);
  }
}

function makeStage(part, state, { follow }) {
  const [canvas, video] = [part("picture"), part("video")];

  // Always in the past tense and with its date, so that it cannot pass for the live verdict.
  function caption(t, use, reasons, ...remarks) {
    part("caption").dataset.use = use;
    part("when").textContent = `${dateInWords(t)} ${clockOf(t)}`;
    const why = reasons.length ? `: ${reasons.join(", ").replaceAll("_", " ")}` : "";
    part("was").textContent = [`was ${use}${why}`, ...remarks].filter(Boolean).join(" · ");
  }

  function whyNoPicture(facts) {
    if (facts.use === "down") return "The console was not running.";
    if (facts.at < (state.view.pictures_from ?? 0)) return "Pictures from this long ago are no longer kept.";
    return "There is no picture of this moment.";
  }

  async function showMoment() {
    const [facts, jpeg] = await askWithPicture(`/api/page/history/moment?at=${state.cursor}`);
    const bitmap = jpeg && (await createImageBitmap(jpeg));
    if (!video.hidden) return;
    canvas.width = bitmap?.width ?? canvas.width; // This also clears it.
    if (bitmap) {
      canvas.height = bitmap.height;
      canvas.getContext("2d").drawImage(bitmap, 0, 0);
      bitmap.close();
      if (part("marks").checked) drawMarks(canvas.getContext("2d"), facts.picture.marks);
    }
    const taken = facts.picture && Math.floor(facts.picture.at);
    const earlier = taken && taken !== facts.at && `picture from ${clockOf(taken)}`;
    caption(facts.at, facts.use, facts.reasons, earlier, facts.live === false && "not a live camera");
    part("empty").textContent = bitmap ? "" : whyNoPicture(facts);
    part("send").disabled = !bitmap;
    if (state.shown !== facts.at) part("sent").textContent = facts.picture?.is_sent ? "This was sent to labelling." : "";
    listFacts(part("setup-facts"), facts.setup ?? {});
    canvas.dataset.at = state.shown = facts.at;
  }

  async function showLaunch(id) {
    const launch = await askJson(`/api/launches/${id}`);
    const { footage } = launch;
    const asked = Date.parse(launch.asked_at) / 1000;
    const hasVideo = footage?.video_from_s != null;
    part("answer").textContent = launch.clear_to_launch ? "Launch cleared" : `Launch held: ${heldFor(launch)}`;
    listFacts(part("launch-facts"), {
      Asked: `${dateInWords(asked)} ${clockOf(asked)}`,
      Pilot: launch.pilot,
      Heading: launch.heading_deg !== null && `${launch.heading_deg}°`,
      [launch.clear_to_launch ? "Reason" : "Flown anyway"]: launch.override,
      Note: launch.note,
      Model: launch.model,
      Survey: launch.survey,
      Video: hasVideo ? `${Math.round(-footage.from_s)} s before to ${Math.max(0, Math.round(footage.to_s))} s after` : "There is none",
    });
    part("launch").hidden = false;
    part("save-video").hidden = part("seen").hidden = !hasVideo;
    part("seen").href = `/api/launches/${id}/overlay.jpg`;
    if (!hasVideo) return;
    // As a whole file in memory, it can be wound back and forth.
    const file = await (await askConsole(`/api/launches/${id}/video.mp4`)).blob();
    if (part("launch").hidden) return;
    video.src = URL.createObjectURL(file);
    Object.assign(part("save-video"), { href: video.src, download: `launch-${id}.mp4` });
    [video.hidden, canvas.hidden, part("empty").textContent] = [false, true, ""];
    video.currentTime = -footage.video_from_s;
    video.ontimeupdate = () => {
      if (video.hidden) return;
      const since = video.currentTime + footage.video_from_s;
      const then = footage.verdicts.findLast((change) => change.at_s <= since) ?? footage.verdicts[0];
      const seconds = Math.round(since);
      const remark = seconds ? `${Math.abs(seconds)} s ${seconds < 0 ? "before" : "after"} the request` : "at the request";
      caption(asked + since, USE_OF_VERDICT[then.verdict], then.reasons, remark);
      state.shown = Math.floor(asked + since);
      follow(state.shown);
    };
  }

  function closeLaunch() {
    video.pause();
    URL.revokeObjectURL(video.src);
    [part("launch").hidden, video.hidden, canvas.hidden] = [true, true, false];
  }

  return { showMoment, showLaunch, closeLaunch };
}
