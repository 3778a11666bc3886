// Requests from our own components to the console.

// Throws an Error whose message can be shown.
async function askConsole(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("There is no contact with the console.");
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(typeof detail === "string" ? detail : "The console could not do that.");
}

const askJson = async (path, options) => (await askConsole(path, options)).json();

// For an answer that is a line of JSON and then a JPEG, if there is one.
async function askWithPicture(path, options) {
  const bytes = new Uint8Array(await (await askConsole(path, options)).arrayBuffer());
  const split = bytes.indexOf(10);
  const facts = JSON.parse(new TextDecoder().decode(bytes.subarray(0, split)));
  return [facts, split + 1 < bytes.length ? new Blob([bytes.subarray(split + 1)]) : null];
}

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

// Why a launch was not cleared.
const heldFor = (launch) => launch.reasons.join(", ").replaceAll("_", " ") || "not a live camera";
