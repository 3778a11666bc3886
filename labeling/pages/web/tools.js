// The drawing tools: they turn taps and drags into edits, and show the one that is under way.

const HINTS = {
  brush: "Paint with the chosen class.",
  eraser: "Rub out labels.",
  polygon: "Tap each corner, then the first again. Or draw round it.",
  horizon: "Tap two points on the horizon, or drag along it.",
  select: "Tap an object. Zoom in first if it is small.",
  move: "Drag to pan.",
};
const GRIP_PX = 16; // How near a tap must be to close a polygon, or to go to the photo's edge.

class Tools {
  tool = "brush";
  value = OBSTACLE;
  brushPx = 24;
  corners = []; // Of a polygon or a horizon that is not finished.
  stroke = null;

  // `onEdit` gets each finished edit.
  constructor(stage, onEdit) {
    Object.assign(this, { stage, onEdit });
  }

  choose(tool) {
    this.tool = tool;
    this.corners = [];
    this.stage.redraw();
  }

  // A stroke keeps the tool, class and size that it began with, whatever is chosen meanwhile.
  begin(start) {
    const { tool, stage } = this;
    if (tool === "move") return null;
    const value = tool === "eraser" ? UNKNOWN : this.value;
    const width = Math.min(1, this.brushPx / stage.size[0]);
    const stroke = { tool, value, width, points: [this.onPhoto(start)] };
    const show = (shown) => {
      this.stroke = shown;
      stage.redraw();
    };
    show(stroke);
    return {
      extend: (point) => {
        if (distance(point, stage.onScreen(stroke.points.at(-1))) < 1.5) return;
        stroke.points.push(this.onPhoto(point));
        stage.redraw();
      },
      drop: () => show(null),
      finish: (isTap) => {
        show(null);
        this.finish(stroke, isTap);
      },
    };
  }

  onPhoto(point) {
    return this.stage.onPhoto(point).map((share) => Number(clamp(share, -1, 2).toFixed(5)));
  }

  finish({ tool, value, width, points }, isTap) {
    if (tool === "polygon") return this.addCorners(value, isTap ? [points[0]] : points, isTap);
    if (tool === "horizon") return this.addHorizon(isTap ? [points[0]] : [points[0], points.at(-1)]);
    if (tool === "select") {
      const view = [[0, 0], [this.stage.width, this.stage.height]].map((c) => this.onPhoto(c));
      const isOnPhoto = points[0].every((share) => share >= 0 && share <= 1);
      if (isOnPhoto) this.onEdit({ tool, value, points: [points[0], ...view] });
      return;
    }
    const edit = { tool: "brush", value, width, points };
    if (coveredRuns(edit, this.stage.mask).length) this.onEdit(edit); // Not one beside the photo.
  }

  // Nobody can tap the very edge, and a corner just short of it would leave a sliver.
  snapped(point) {
    return point.map((share, axis) => {
      const grip = GRIP_PX / this.stage.size[axis];
      return share < grip ? 0 : share > 1 - grip ? 1 : share;
    });
  }

  isNear = (one, other) => distance(this.stage.onScreen(one), this.stage.onScreen(other)) < GRIP_PX;

  addCorners(value, points, isTap) {
    const corners = points.map((point) => this.snapped(point));
    const isLoop = !isTap && !this.corners.length;
    const isBack = this.corners.length > 2 && this.isNear(corners.at(-1), this.corners[0]);
    if (!(isBack && isTap)) this.corners.push(...corners);
    if ((isLoop || isBack) && this.corners.length > 2) {
      this.onEdit({ tool: "polygon", value, points: this.corners.splice(0) });
    }
  }

  addHorizon(points) {
    const [first, last] = [...this.corners, ...points].slice(-2);
    const isLine = last && Math.abs(last[0] - first[0]) * this.stage.size[0] > GRIP_PX;
    this.corners = isLine ? [] : [last ?? first];
    if (isLine) this.onEdit({ tool: "horizon", value: UNKNOWN, points: [first, last] });
  }

  draw(context) {
    const { stage, stroke } = this;
    let line = this.corners;
    if (stroke?.tool === "brush" || stroke?.tool === "eraser") {
      trace(context, stroke.points.map(stage.onScreen));
      context.lineWidth = stroke.width * stage.size[0];
      context.strokeStyle = `rgb(${stage.look.colours[stroke.value].join(" ")} / 0.7)`;
      context.stroke();
    } else if (stroke?.tool === "polygon") {
      line = [...line, ...stroke.points];
    } else if (stroke?.tool === "horizon") {
      line = [stroke.points[0], stroke.points.at(-1)];
    }
    if (line.length) stage.drawLine(context, line);
    if (this.corners.length) this.drawRing(context, this.corners[0], GRIP_PX / 2);
  }

  drawRing(context, centre, radiusPx) {
    context.beginPath();
    context.arc(...this.stage.onScreen(centre), radiusPx, 0, 2 * Math.PI);
    Object.assign(context, { strokeStyle: "#fff", lineWidth: 2 }).stroke();
  }
}
