// Reports the width there is for the canvas, and mends three things in streamlit-drawable-canvas.
export default function ({ parentElement, setStateValue, data }) {
  // Its polygon and point tools ignore events that have no button, as touches do.
  if (window.TouchEvent && !("button" in TouchEvent.prototype)) {
    Object.defineProperty(TouchEvent.prototype, "button", { get: () => 0 });
  }
  // Its toolbar undoes and moves shapes without telling Python.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(".dc-toolbar { display: none !important }");
  const hideToolbars = () => {
    for (const element of document.querySelectorAll(".st-key-canvas-frame *")) {
      const root = element.shadowRoot;
      if (root && !root.adoptedStyleSheets.length) root.adoptedStyleSheets = [sheet];
    }
  };
  const timer = setInterval(hideToolbars, 100);
  // It holds each stroke back for 200 ms, and a key pressed meanwhile would leave the stroke
  // behind. There is no option for that, so its one timer is shortened as the stroke ends.
  const listening = new AbortController();
  const later = (window.plainSetTimeout ??= window.setTimeout.bind(window));
  const sendAtOnce = () => {
    window.setTimeout = (job, ms, ...rest) => later(job, ms === 200 ? 0 : ms, ...rest);
    later(() => (window.setTimeout = later));
  };
  for (const name of ["mouseup", "touchend"]) {
    addEventListener(name, sendAtOnce, { capture: true, signal: listening.signal });
  }

  const ruler = parentElement.querySelector("div");
  const observer = new ResizeObserver(() => {
    const room = [Math.floor(ruler.clientWidth / 20) * 20, Math.floor(innerHeight / 100) * 100];
    if (room[0] && String(room) !== String(data.room)) setStateValue("room", room);
  });
  observer.observe(ruler);
  return () => {
    clearInterval(timer);
    listening.abort();
    observer.disconnect();
  };
}
