// Shared by the live and fleet views. Nothing is shown past its deadline, whatever the server does.

const LOOKS = {
  safe: ["SAFE", "M5 12.5l4.5 4.5L19 7.5"],
  unsafe: ["UNSAFE", "M6.5 6.5l11 11M17.5 6.5l-11 11"],
  unsure: ["UNSURE", "M8.5 9a3.5 3.5 0 1 1 5.2 3c-1.1.7-1.7 1.3-1.7 2.500M12 18.400v.1"],
  unknown: ["UNKNOWN", "M6 12h12"],
  silent: ["NO SIGNAL", "M6 12h12"],
};

// A sleeping tablet stops one of these clocks, and setting the date moves the other.
const clocks = () => [performance.now(), Date.now()];
const secondsSince = (then) => Math.max(...clocks().map((now, i) => now - then[i])) / 1000;

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// Asks again and again until stopped. `draw` also runs on a timer, to let what is shown expire.
function watch({ ask, draw, forget, pauseMs }) {
  let stopped = false;
  const loop = async () => {
    while (!stopped) {
      const answered = await ask(AbortSignal.timeout(1500)).then(() => true, () => false);
      draw();
      const waitMs = answered ? pauseMs : 300;
      if (waitMs) await new Promise((resolve) => setTimeout(resolve, waitMs));
    }
  };
  const reset = () => {
    forget();
    draw();
  };
  const timer = setInterval(draw, 50);
  const events = ["visibilitychange", "freeze", "resume"];
  events.forEach((name) => document.addEventListener(name, reset));
  reset();
  loop();
  return () => {
    stopped = true;
    clearInterval(timer);
    events.forEach((name) => document.removeEventListener(name, reset));
    reset();
  };
}
