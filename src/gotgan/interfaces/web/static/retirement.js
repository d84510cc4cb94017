// One scenario, which the sliders and the chat both change. The server draws everything.
import { ask, listen, whileBusy } from "./console.js";

const planner = document.querySelector(".planner");
const sliders = planner.querySelectorAll("input[type=range]");
const [live, advice, talk, chat, year] = ["live", "advice", "talk", "chat", "year"].map((id) => document.getElementById(id));
const ADVICE_AFTER_MS = 900;

let scenario = JSON.parse(planner.dataset.scenario);
let adviceTimer;
let adviceInSight = false;
let turns = 0;

const query = () => new URLSearchParams({ scenario: JSON.stringify(scenario) }).toString();

/** Keeps one request in flight, and goes on until the region shows the latest scenario. */
async function redraw(region, path) {
  if (region.dataset.drawing) return;
  region.dataset.drawing = "yes";
  for (let asked = region.dataset.shown; asked !== query(); ) {
    asked = query();
    const { ok, text } = await whileBusy(region, ask(`${planner.dataset.base}/retirement/${path}?${asked}`));
    const open = [...region.querySelectorAll("details[id][open]")].map((details) => details.id);
    region.innerHTML = text;
    region.dataset.shown = ok ? asked : "";
    open.forEach((id) => document.getElementById(id)?.setAttribute("open", ""));
  }
  delete region.dataset.drawing;
  region.ariaBusy = "false";
}

function showSliders() {
  for (const slider of sliders) {
    const value = scenario[slider.name] ?? Number(slider.dataset.planned);
    const output = slider.parentElement.querySelector("output");
    const scaled = (value / Number(slider.dataset.scale)).toLocaleString("en", { maximumFractionDigits: 2 });
    slider.value = value;
    slider.ariaValueText = output.textContent = output.dataset.unit.replace("#", scaled);
  }
}

function change(next) {
  scenario = next;
  showSliders();
  planner.querySelector("[name=scenario]").value = JSON.stringify(scenario);
  document.querySelector("[name=back]").value = `${location.pathname}?${query()}`; // for the language switch
  redraw(live, "outlook");
  advice.ariaBusy = "true";
  clearTimeout(adviceTimer);
  adviceTimer = setTimeout(() => {
    history.replaceState(null, "", `?${query()}`);
    if (adviceInSight) redraw(advice, "advice");
  }, ADVICE_AFTER_MS);
}

for (const slider of sliders) {
  slider.addEventListener("input", () => {
    const { [slider.name]: _, ...others } = scenario;
    change(slider.valueAsNumber === Number(slider.dataset.planned) ? others : { ...others, [slider.name]: slider.valueAsNumber });
  });
}

document.getElementById("reset").addEventListener("click", () => change({}));

live.addEventListener("click", async ({ target }) => {
  if (!target.dataset.year) return;
  const panel = year.querySelector("[data-reply]");
  panel.replaceChildren();
  panel.innerHTML = (await whileBusy(panel, ask(`${planner.dataset.base}/years/${target.dataset.year}?${query()}`))).text;
});

listen(async (message) => {
  const turn = { message, scenario: JSON.stringify(scenario), session_id: chat.dataset.session, message_id: ++turns };
  const { ok, text } = await ask(`${planner.dataset.base}/retirement/chat`, new URLSearchParams(turn));
  chat.querySelector("[data-reply]").innerHTML = ok ? "" : text;
  if (!ok) return false;
  talk.querySelector(".suggestions")?.remove();
  talk.insertAdjacentHTML("beforeend", text);
  const answered = talk.lastElementChild;
  talk.scrollTop = answered.offsetTop;
  chat.scrollIntoView({ block: "nearest" });
  // A saved correction moves the plan that the sliders start from.
  for (const [field, value] of Object.entries(JSON.parse(answered.dataset.planned))) {
    planner.querySelector(`[type=range][name=${field}]`)?.setAttribute("data-planned", value);
  }
  change(JSON.parse(answered.dataset.scenario));
  return true;
});

// The search for a strategy takes seconds, and would slow the sliders, so it waits until the reader scrolls near it.
new IntersectionObserver(
  (entries) => {
    adviceInSight = entries.at(-1).isIntersecting;
    if (adviceInSight) redraw(advice, "advice");
  },
  { rootMargin: "500px" },
).observe(advice);

showSliders();
