const LOW_DISK_MB = 500;
const NOT_KNOWN = "–";

const wordFor = (look) => (look === "was_clear" ? "WAS CLEAR" : LOOKS[look][0]);
const inWords = (seconds) => {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
};

// `waitedS` is the time since the page asked for this row.
function drawVerdict(card, row, waitedS) {
  const part = (name) => card.querySelector(name);
  const isSilent = waitedS > 1;
  const isFresh = !isSilent && waitedS < row.valid_for_s;
  let look = isFresh ? row.verdict : "unknown";
  if (isSilent) look = "silent";
  if (card.dataset.look !== look) card.dataset.look = look;
  const isReplay = isFresh && !row.live && row.verdict !== "unsure";
  setText(part(".word"), wordFor(look) + (isReplay ? " (not live)" : ""));
  setText(part(".advice"), look === row.verdict ? row.advice : "No fresh word.");
  setText(part(".age"), !isSilent && row.age_s >= 1 ? `${inWords(row.age_s)} ago` : "");
  const hasPicture = isFresh && row.thumbnail !== null;
  part("img").style.visibility = hasPicture ? "visible" : "hidden";
  const isOld = hasPicture && row.thumbnail_age_s > 3;
  setText(part(".pictured"), isOld ? `Picture from ${inWords(row.thumbnail_age_s)} ago` : "");
}

function drawUpkeep(card, upkeep) {
  const { version = NOT_KNOWN, disk_free_mb: freeMb = null, availability = null } = upkeep ?? {};
  const disk = card.querySelector(".disk");
  setText(card.querySelector(".version"), version);
  setText(disk, freeMb === null ? NOT_KNOWN : `${(freeMb / 1000).toFixed(1)} GB`);
  disk.dataset.low = freeMb !== null && freeMb < LOW_DISK_MB;
  const share = availability === null ? NOT_KNOWN : `${(availability * 100).toFixed(1)}%`;
  setText(card.querySelector(".available"), share);
}

// Only for cards on screen, so that pictures never hold up the verdicts.
function fetchThumbnail(card, row) {
  const picture = card.querySelector("img");
  if (row.thumbnail && card.isOnScreen && picture.complete && card.thumbnail !== row.thumbnail) {
    card.thumbnail = row.thumbnail;
    picture.src = `/api/page/thumbnail?name=${encodeURIComponent(row.site)}&n=${row.thumbnail}`;
  }
}

export default function ({ parentElement }) {
  const board = parentElement.querySelector(".fleet");
  const trouble = parentElement.querySelector(".trouble");
  const template = parentElement.querySelector("template");
  const cards = new Map();
  let rows = [];
  let asked = null;
  const onScreen = new IntersectionObserver((entries) =>
    entries.forEach((entry) => (entry.target.isOnScreen = entry.isIntersecting)),
  );

  const layOutCards = () => {
    onScreen.disconnect();
    cards.clear();
    for (const row of rows) {
      const card = template.content.firstElementChild.cloneNode(true);
      setText(card.querySelector(".site"), row.site);
      cards.set(row.site, card);
      onScreen.observe(card);
    }
    board.replaceChildren(...cards.values());
  };

  const ask = async (signal) => {
    if (document.hidden) return; // Asking makes every site spend its mobile data.
    const started = clocks();
    const response = await fetch("/api/page/fleet", { signal });
    if (!response.ok) throw new Error(response.statusText);
    const answer = await response.json();
    [rows, asked] = [answer.sites, started];
    setText(trouble, answer.problems.join(" "));
    // No site's name holds a slash.
    if ([...cards.keys()].join("/") !== rows.map((row) => row.site).join("/")) layOutCards();
    for (const row of rows) {
      drawUpkeep(cards.get(row.site), row.upkeep);
      fetchThumbnail(cards.get(row.site), row);
    }
  };

  const draw = () => {
    const waitedS = asked && !document.hidden ? secondsSince(asked) : Infinity;
    rows.forEach((row) => drawVerdict(cards.get(row.site), row, waitedS));
  };
  return watch({ ask, draw, forget: () => (asked = null), pauseMs: 120 });
}
