export default function ({ parentElement }) {
  const board = parentElement.querySelector(".fleet");
  const template = parentElement.querySelector("template");
  const cards = new Map();
  let rows = [];
  let asked = null;
  // Thumbnails are fetched only for cards on screen, so that they never hold up the verdicts.
  const onScreen = new IntersectionObserver((entries) =>
    entries.forEach((entry) => (entry.target.isOnScreen = entry.isIntersecting)),
  );

  const ask = async (signal) => {
    const started = clocks();
    const response = await fetch("/api/page/fleet", { signal });
    if (!response.ok) throw new Error(response.statusText);
    [rows, asked] = [await response.json(), started];
    if (String([...cards.keys()]) !== String(rows.map((row) => row.site))) {
      onScreen.disconnect();
      cards.clear();
      rows.forEach((row) => cards.set(row.site, template.content.firstElementChild.cloneNode(true)));
      cards.forEach((card) => onScreen.observe(card));
      board.replaceChildren(...cards.values());
    }
  };

  const draw = () => {
    const waited = asked && !document.hidden ? secondsSince(asked) : Infinity;
    for (const row of rows) {
      const card = cards.get(row.site);
      const isFresh = waited < (row.valid_for_s ?? 0);
      const look = isFresh ? row.verdict : waited > 1 ? "silent" : "unknown";
      const part = (name) => card.querySelector(name);
      if (card.dataset.look !== look) card.dataset.look = look;
      setText(part(".site"), row.site);
      setText(part(".word"), LOOKS[look][0] + (isFresh && !row.live && row.thumbnail ? " (not live)" : ""));
      setText(part(".advice"), isFresh || row.verdict === "unknown" ? row.advice : "No fresh word.");
      setText(part(".age"), row.age_s === null || look === "silent" ? "" : `${row.age_s} s`);
      const picture = part("img");
      picture.style.visibility = isFresh && row.thumbnail ? "visible" : "hidden";
      if (row.thumbnail && card.isOnScreen && picture.complete && card.thumbnail !== row.thumbnail) {
        card.thumbnail = row.thumbnail;
        picture.src = `/api/page/thumbnail?name=${encodeURIComponent(row.site)}&n=${row.thumbnail}`;
      }
    }
  };
  return watch({ ask, draw, forget: () => (asked = null), pauseMs: 120 });
}
