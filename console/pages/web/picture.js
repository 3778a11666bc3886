// A picture that reports taps and drags. Python decides what they mean, and draws the result.
export default function ({ parentElement, data, setStateValue }) {
  const stage = parentElement.querySelector(".stage");
  const band = stage.querySelector("path");
  stage.querySelector("img").src = data.picture;
  stage.dataset.tool = data.tool ?? "";

  const place = (event) => {
    const box = stage.getBoundingClientRect();
    const within = (share) => Math.min(1, Math.max(0, share));
    return [
      within((event.clientX - box.left) / box.width),
      within((event.clientY - box.top) / box.height),
    ];
  };
  const outline = ([x0, y0], [x, y]) => {
    if (data.tool === "window") return `M${x0} ${y0}H${x}V${y}H${x0}Z`;
    if (data.tool === "horizon" && Math.abs(x - x0) < 0.1) return `M0 ${y}H1`;
    return `M${x0} ${y0}L${x} ${y}`;
  };

  // This runs again for each new picture, so a drag that is under way is kept on the element.
  stage.onpointerdown = (event) => {
    if (!data.tool || !event.isPrimary) return;
    stage.setPointerCapture(event.pointerId);
    stage.dragStart = place(event);
  };
  stage.onpointermove = (event) => {
    if (stage.dragStart && event.isPrimary) {
      band.setAttribute("d", outline(stage.dragStart, place(event)));
    }
  };
  stage.onpointercancel = () => {
    stage.dragStart = null;
    band.removeAttribute("d");
  };
  stage.onpointerup = (event) => {
    if (!stage.dragStart || !event.isPrimary) return;
    // Each message repeats the gestures before it, so that quick taps cannot replace each other.
    const gesture = { at: Date.now(), tool: data.tool, start: stage.dragStart, end: place(event) };
    stage.gestures = [...(stage.gestures ?? []), gesture].slice(-20);
    setStateValue("gestures", stage.gestures);
    stage.onpointercancel();
  };
}
