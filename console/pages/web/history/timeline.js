// The timeline: it draws `state`, and turns drags, wheels and pinches into calls.

const USES = ["safe", "blocked", "unsure", "night", "down"];
const BAR_TOP = 16, AXIS_PX = 30; // Launches stand above the bar. Dragging under it pans.
const LEAST_PX = 3; // So that a brief hold shows in a whole year.
const SNAP_PX = 8;

function makeTimeline(canvas, state, { scrub, pan, zoom, pickLaunch }) {
  const pen = canvas.getContext("2d");
  const xOf = (t) => ((t - state.start) / state.span) * canvas.clientWidth;
  const timeAt = (x) => state.start + (x / canvas.clientWidth) * state.span;

  function drawColumns({ start, step_s, seconds }, height, colours) {
    for (let n = 0; n < seconds.safe.length; n++) {
      const left = Math.floor(xOf(Math.max(start + n * step_s, state.view.first)));
      const right = Math.floor(xOf(Math.min(start + (n + 1) * step_s, state.view.now)));
      const total = USES.reduce((sum, use) => sum + seconds[use][n], 0);
      const parts = USES.map((use) => seconds[use][n] && Math.max(LEAST_PX, (height * seconds[use][n]) / total));
      const scale = height / parts.reduce((sum, part) => sum + part);
      let y = BAR_TOP + height;
      parts.forEach((part, index) => {
        if (!part) return;
        pen.fillStyle = colours[USES[index]];
        pen.fillRect(left, (y -= part * scale), Math.max(1, right - left), part * scale);
      });
    }
  }

  function drawFlag(t, colour) {
    const x = xOf(t);
    pen.fillStyle = colour;
    pen.fill(new Path2D(`M${x - 6} 3h12l-6 12z`));
  }

  function draw() {
    const [width, height, view] = [canvas.clientWidth, canvas.clientHeight, state.view];
    if (!width || !view) return;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    const colours = Object.fromEntries([...USES, "launch"].map((use) => [use, style.getPropertyValue(`--${use}`)]));
    const bottom = height - AXIS_PX;
    drawColumns(view.columns, bottom - BAR_TOP, colours);
    view.sent.forEach((t) => drawFlag(t, style.color));
    view.launches.forEach((t) => drawFlag(t, colours.launch));
    pen.fillStyle = style.color;
    if (view.pictures_from) {
      const left = Math.max(0, xOf(view.pictures_from));
      pen.fillRect(left, bottom + 1, Math.max(0, xOf(view.now) - left), 2);
    }
    [pen.font, pen.textAlign] = [`12px ${style.fontFamily}`, "center"];
    for (const [t, label] of ticks(state.start, state.start + state.span, (state.span * 64) / width)) {
      pen.fillRect(xOf(t), bottom, 1, 8);
      const half = pen.measureText(label).width / 2;
      if (half < xOf(t) && xOf(t) < width - half) pen.fillText(label, xOf(t), height - 8);
    }
    const x = xOf(state.cursor + 0.5);
    pen.fillStyle = "#080c11";
    pen.fillRect(x - 2.5, 0, 5, bottom + 8);
    pen.fillStyle = "#fff";
    pen.fillRect(x - 1.5, 0, 3, bottom + 8);
  }

  const fingers = new Map(); // Where each is, by its pointer's id.
  let isPanning = false;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, event.offsetX);
    isPanning = fingers.size > 1 || event.offsetY > canvas.clientHeight - AXIS_PX;
    if (isPanning) return;
    const isNear = (t) => event.offsetY < BAR_TOP && Math.abs(xOf(t) - event.offsetX) < SNAP_PX;
    const launch = state.view?.launches.find(isNear);
    if (launch) {
      fingers.clear();
      pickLaunch(launch);
    } else {
      scrub(timeAt(event.offsetX));
    }
  };
  canvas.onpointermove = (event) => {
    canvas.style.cursor = event.offsetY > canvas.clientHeight - AXIS_PX ? "grab" : "";
    if (!fingers.has(event.pointerId)) return;
    const [before, x] = [fingers.get(event.pointerId), event.offsetX];
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    fingers.set(event.pointerId, x);
    if (other !== undefined) zoom((Math.abs(before - other) + 20) / (Math.abs(x - other) + 20), timeAt(other));
    else if (isPanning) pan(timeAt(before) - timeAt(x));
    else scrub(timeAt(Math.min(Math.max(x, 0), canvas.clientWidth - 1)));
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => fingers.delete(event.pointerId);
  canvas.onwheel = (event) => {
    event.preventDefault();
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(timeAt(event.deltaX) - timeAt(0));
    else zoom(Math.exp(event.deltaY * 0.003), timeAt(event.offsetX));
  };
  return draw;
}
