// Reports the room that there is for a picture, in pixels.
export default function ({ parentElement, data, setStateValue }) {
  const ruler = parentElement.querySelector("div");
  // In steps, so that a small change of the window does not make a new canvas.
  const inSteps = (pixels, step) => Math.floor(pixels / step) * step;
  ruler.observer?.disconnect();
  ruler.observer = new ResizeObserver(() => {
    const room = [inSteps(ruler.clientWidth, 20), inSteps(Math.max(300, innerHeight * 0.56), 50)];
    if (room[0] && String(room) !== String(data.room)) setStateValue("room", room);
  });
  ruler.observer.observe(ruler);
  return () => ruler.observer.disconnect();
}
