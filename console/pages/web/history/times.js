// Times are Unix seconds, shown in the site's time zone wherever the viewer is.

const MINUTE = 60, HOUR = 3600, DAY = 86400;
let utcOffsets = [[0, 0]]; // When each began, and its seconds.

const offsetAt = (t) => (utcOffsets.findLast(([from]) => from <= t) ?? utcOffsets[0])[1];
// A Date whose UTC fields are what a clock at the site showed.
const siteDate = (t) => new Date((t + offsetAt(t)) * 1000);
const fromSiteDate = (ms) => ms / 1000 - offsetAt(ms / 1000 - offsetAt(ms / 1000));

const isoOf = (t) => siteDate(t).toISOString().slice(0, 19);
const dayOf = (t) => isoOf(t).slice(0, 10);
const clockOf = (t) => isoOf(t).slice(11);
const formatter = (parts) => {
  const format = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...parts });
  return (t) => format.format(siteDate(t)).replace(",", "");
};
const dateInWords = formatter({ weekday: "short", day: "numeric", month: "short", year: "numeric" });
const dayInWords = formatter({ day: "numeric", month: "short" });
const monthInWords = formatter({ month: "short", year: "2-digit" });

function duration(seconds) {
  const minutes = Math.round(seconds / MINUTE);
  if (seconds < 2 * MINUTE) return `${Math.round(seconds)} s`;
  if (minutes < 60) return `${minutes} min`;
  if (seconds < 2 * DAY) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `${Math.round(seconds / HOUR).toLocaleString("en")} h`;
}

const TICK_STEPS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, HOUR, 2 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 7 * DAY, 14 * DAY];

// Round times between start and end, at least `gap` seconds apart, each with its label.
function ticks(start, end, gap) {
  const step = TICK_STEPS.find((each) => each >= gap);
  const found = [];
  if (!step) {
    const [year, months] = [siteDate(start).getUTCFullYear(), Math.ceil(gap / (30 * DAY))];
    for (let month = 0, t = start; t < end; month += months) {
      t = fromSiteDate(Date.UTC(year, month));
      found.push([t, monthInWords(t).replace(" ", " ’")]);
    }
    return found;
  }
  const first = Math.floor((start + offsetAt(start)) / step) * step;
  for (let local = first; local < end + offsetAt(end); local += step) {
    const t = fromSiteDate(local * 1000);
    found.push([t, local % DAY ? clockOf(t).slice(0, step < MINUTE ? 8 : 5) : dayInWords(t)]);
  }
  return found;
}
