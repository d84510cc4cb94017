// Brings every customer's plan up to today, a few at a time, and then shows the list again.
import { ask } from "./console.js";

const [button, status] = ["refresh", "refreshed"].map((id) => document.getElementById(id));

button?.addEventListener("click", async () => {
  button.disabled = true;
  let [planned, skipped, before] = [0, 0, null];
  do {
    const { ok, text } = await ask("/console/calls/refresh", new URLSearchParams(before ? { before } : {}));
    if (!ok) {
      status.innerHTML = text;
      break;
    }
    const done = JSON.parse(text);
    [planned, skipped, before] = [planned + done.planned, skipped + done.skipped, done.before];
    status.textContent = status.dataset.says.replace("#1", planned).replace("#2", skipped);
  } while (before);
  const { ok, text } = await ask(location.href);
  if (ok) document.getElementById("calls").replaceWith(new DOMParser().parseFromString(text, "text/html").getElementById("calls"));
  button.disabled = false;
});
