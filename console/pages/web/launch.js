// Live's Launch button. It makes the same request as a launcher, and that is put on record.

const ANSWER_SHOWN_MS = 30000;

function connectLaunching(part, isCleared) {
  let fading = null;
  let wasCleared = null; // When, for as long as that is said.

  // In the past tense, and without a verdict's colours: only the banner speaks of the present.
  function say(text) {
    clearTimeout(fading);
    wasCleared = null;
    setText(part("launched"), text);
    fading = text && setTimeout(() => say(""), ANSWER_SHOWN_MS);
  }

  function askForReason(isAsking) {
    [part("against").hidden, part("launch").hidden] = [!isAsking, isAsking];
    part("override").value = "";
    if (isAsking) part("override").focus();
  }

  async function request(override) {
    const body = JSON.stringify({ pilot: part("pilot").value.trim() || null, override });
    part("launch").disabled = part("anyway").disabled = true;
    try {
      const launch = await askJson("/api/launches", { method: "POST", body, signal: AbortSignal.timeout(5000) });
      const outcome = launch.clear_to_launch ? "Cleared" : override ? "Launched against a hold" : "Held";
      const why = launch.clear_to_launch ? "" : ` (${heldFor(launch)})`;
      const clock = launch.asked_at.slice(11, 19);
      say(`${outcome} at ${clock}${why}. ${launch.on_record ? "It is on record." : launch.problem}`);
      wasCleared = launch.clear_to_launch && clock;
      askForReason(!launch.clear_to_launch && !override); // The verdict changed under the finger.
    } catch (error) {
      say(`Not cleared, and perhaps not on record. ${error.message}`);
    }
    part("launch").disabled = part("anyway").disabled = false;
  }

  part("pilot").value = localStorage.getItem("safelaunch-pilot") ?? "";
  part("pilot").oninput = ({ target }) => localStorage.setItem("safelaunch-pilot", target.value);
  part("launch").onclick = () => (isCleared() ? request(null) : askForReason(true));
  part("keep-holding").onclick = () => askForReason(false);
  part("launching").onsubmit = (event) => {
    event.preventDefault();
    request(part("override").value.trim());
  };
  // To be called whenever the way is not clear: an old clearance must not stand beside a hold.
  return () => wasCleared && say(`The way has changed since the request at ${wasCleared}.`);
}
