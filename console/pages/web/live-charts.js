// Under the live picture: the last minutes, and a corridor's headings from above.

const VERDICT_COLOURS = { safe: "#1d9a5b", unsafe: "#e03c3c", unsure: "#f5b41e" };
const HEADING_COLOURS = { clear: "#2f5f8f", blocked: "#8f3a36" };

// Clears the canvas, and gives a pen that counts in the page's pixels.
function freshPen(canvas) {
  const [width, height, style] = [canvas.clientWidth, canvas.clientHeight, getComputedStyle(canvas)];
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `12px ${style.fontFamily}`;
  pen.fillStyle = pen.strokeStyle = style.color;
  return [pen, width, height];
}

// `seconds` holds each second's age, verdict and obstacle pixels.
function drawRecent(canvas, { seconds, threshold }) {
  const [pen, width, height] = freshPen(canvas);
  const minutes = Math.min(5, Math.ceil((seconds[0]?.[0] || 1) / 60));
  const xOf = (age) => width * (1 - age / (minutes * 60));
  const most = Math.max(10, threshold, ...seconds.map(([, , pixels]) => pixels));
  const [barTop, barPx] = [height - 40, 22];
  const yOf = (pixels) => barTop - 6 - (pixels / most) * (barTop - 26);
  pen.fillText(`Obstacle pixels, up to ${most}`, 0, 12);
  for (let minute = 0; minute <= minutes; minute++) {
    pen.textAlign = minute === 0 ? "right" : minute === minutes ? "left" : "center";
    pen.fillText(minute ? `${minute} min ago` : "now", xOf(minute * 60), height - 3);
  }
  pen.beginPath();
  for (const [age, verdict, pixels] of seconds) {
    pen.fillStyle = VERDICT_COLOURS[verdict];
    pen.fillRect(Math.floor(xOf(age)), barTop, Math.ceil(width / (minutes * 60)) + 1, barPx);
    pen.lineTo(xOf(age - 0.5), yOf(pixels));
  }
  pen.stroke();
  pen.setLineDash([2, 4]);
  if (threshold) pen.stroke(new Path2D(`M0 ${yOf(threshold)}h${width}`));
}

function drawPlan(canvas, { plan, obstacles }) {
  const [pen, width, height] = freshPen(canvas);
  const ink = pen.fillStyle;
  const radians = (degrees) => ((degrees - 90) * Math.PI) / 180;
  const halfWidth = Math.cos(radians(Math.min(90, plan.fov_deg / 2)));
  const pxAMetre = Math.min(height - 8, width / 2 / halfWidth) / (1.2 * plan.length_m);
  const place = (degrees, range) => [Math.cos, Math.sin].map((f) => f(radians(degrees)) * range * pxAMetre);
  pen.translate(width / 2, height - 4);
  for (const [kind, colour] of Object.entries(HEADING_COLOURS)) {
    pen.beginPath();
    for (const degrees of plan[kind]) {
      pen.moveTo(0, 0);
      pen.arc(0, 0, plan.length_m * pxAMetre, radians(degrees - 0.6), radians(degrees + 0.6));
    }
    pen.fillStyle = colour;
    pen.fill();
  }
  const end = place(plan.heading_deg, plan.length_m);
  pen.lineWidth = 2;
  pen.stroke(new Path2D(`M0 0L${end}`));
  [pen.fillStyle, pen.textAlign] = [ink, "center"];
  pen.fillText(`${plan.heading_deg}°, ${plan.length_m} m`, end[0], end[1] - 6);
  pen.fillStyle = "#ff6b5e";
  for (const { bearing_deg, range_m } of obstacles.filter((each) => each.range_m)) {
    pen.beginPath();
    pen.arc(...place(bearing_deg, range_m), 5, 0, 2 * Math.PI);
    pen.fill();
  }
}
