// Masks, and edits painted into them, so that an edit shows before the console has answered.
// This follows labeling/edits.py, whose result is the one that is trained on and exported.

const [OBSTACLE, WATER, SKY, UNKNOWN] = [0, 1, 2, 4];

function unpackMask({ size: [width, height], run_starts: starts, run_values: values }) {
  const pixels = new Uint8Array(width * height);
  values.forEach((value, run) => pixels.fill(value, starts[run], starts[run + 1]));
  return { width, height, pixels };
}

function trace(context, points) {
  context.beginPath();
  context.lineCap = context.lineJoin = "round";
  context.moveTo(points[0][0] + 0.01, points[0][1]); // So that a single point leaves a dot.
  for (const point of points) context.lineTo(...point);
}

// The runs of pixels that a stroke or polygon covers, as [start, end].
function coveredRuns(edit, { width, height }) {
  const points = edit.points.map(([x, y]) => [x * width, y * height]);
  const thickness = Math.max(1.5, edit.width * width);
  const span = (axis, length) => {
    const places = points.map((point) => point[axis]);
    const ends = [Math.min(...places) - thickness, Math.max(...places) + thickness];
    return ends.map((end) => clamp(Math.round(end), 0, length));
  };
  const [[left, right], [top, bottom]] = [span(0, width), span(1, height)];
  const [across, down] = [right - left, bottom - top];
  if (!across || !down) return [];
  const canvas = Object.assign(document.createElement("canvas"), { width: across, height: down });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.translate(-left, -top);
  trace(context, points);
  context.lineWidth = thickness;
  if (edit.tool === "polygon") context.fill("evenodd");
  context.stroke();
  const colours = context.getImageData(0, 0, across, down).data;
  const runs = [];
  for (let y = 0; y < down; y++) {
    let start = null;
    for (let x = 0; x <= across; x++) {
      const isCovered = x < across && colours[(y * across + x) * 4 + 3] >= 100;
      if (isCovered === (start !== null)) continue;
      const place = (top + y) * width + left + x;
      if (!isCovered) runs.push([start, place]);
      start = isCovered ? place : null;
    }
  }
  return runs;
}

function paintHorizon({ width, height, pixels }, [[x0, y0], [x1, y1]]) {
  const slope = x1 === x0 ? 0 : (y1 - y0) / (x1 - x0);
  const line = Float64Array.from({ length: width }, (_, x) => y0 + ((x + 0.5) / width - x0) * slope);
  for (let y = 0, place = 0; y < height; y++) {
    const level = (y + 0.5) / height;
    for (let x = 0; x < width; x++, place++) {
      if (pixels[place] !== OBSTACLE) pixels[place] = level < line[x] ? SKY : WATER;
    }
  }
}

const runsOfEdits = new WeakMap(); // An undo paints all the other edits again.

function paintEdit(mask, edit) {
  const { pixels } = mask;
  if (edit.tool === "brush" || edit.tool === "polygon") {
    if (!runsOfEdits.has(edit)) runsOfEdits.set(edit, coveredRuns(edit, mask));
    for (const [start, end] of runsOfEdits.get(edit)) pixels.fill(edit.value, start, end);
  } else if (edit.tool === "horizon") {
    paintHorizon(mask, edit.points);
  } else if (edit.tool === "fill") {
    for (let place = 0; place < pixels.length; place++) {
      if (pixels[place] === UNKNOWN) pixels[place] = edit.value;
    }
  } else if (edit.tool === "clear") {
    pixels.fill(UNKNOWN);
  }
}
