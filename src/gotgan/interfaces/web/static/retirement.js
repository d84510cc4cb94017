// One scenario, kept in the page's address. The sliders, the timeline, Apply and the chat change it; the server draws it.
import { ask, listen, markProblems, whileBusy } from "./console.js";

const byId = (id) => document.getElementById(id);
const [live, advice, talk, chat, year, dialog] = ["live", "advice", "talk", "chat", "year", "event"].map(byId);
const base = document.querySelector(".planner").dataset.base;
const narrow = matchMedia("(max-width: 40rem)");
const ADVICE_AFTER_MS = 900;

/** The scenario's part of a query, in one spelling. */
function scenarioIn(search) {
  const given = new URLSearchParams(search);
  return new URLSearchParams([...given].filter(([name, value]) => ["scenario", "off"].includes(name) && value !== "{}")).toString();
}

let query = scenarioIn(location.search);
let lastMoved; // steps of one slider make one entry in the history
let edits = Promise.resolve();
let editsWaiting = 0;
let adviceTimer;
let adviceInSight = false;
let turns = 0;

const whatIfs = () => JSON.parse(new URLSearchParams(query).get("scenario") ?? "{}");
const drawings = new Map(); // for each region, the query that it shows and the work under way

/** Keeps one request in flight, and goes on until the region shows the latest scenario. */
function redraw(region, path, { afresh = false } = {}) {
  const drawing = drawings.get(region) ?? drawings.set(region, {}).get(region);
  if (afresh) drawing.asked = null;
  return (drawing.work ??= (async () => {
    await null; // so that `work` is set before it is cleared
    let failed = false;
    while (drawing.asked !== query) {
      drawing.asked = query;
      const screen = narrow.matches ? "narrow" : "wide";
      const { ok, text } = await whileBusy(region, ask(`${base}/retirement/${path}?${query}&screen=${screen}`));
      failed = !ok;
      if (region === live && editsWaiting) drawing.asked = await edits.then(() => null); // or a moving thumb would jump back
      else replaceKeepingPlace(region, text);
    }
    if (failed) drawing.asked = null;
    drawing.work = null;
    region.ariaBusy = "false";
    if (region === live && !failed) await followHousehold();
  })());
}

function replaceKeepingPlace(region, html) {
  const focused = region.contains(document.activeElement) && document.activeElement.id;
  const top = focused && document.activeElement.getBoundingClientRect().top;
  const open = [...region.querySelectorAll("details[id][open]")].map((details) => details.id);
  region.innerHTML = html;
  open.forEach((id) => byId(id)?.setAttribute("open", ""));
  if (!focused || !byId(focused)) return;
  byId(focused).focus({ preventScroll: true });
  scrollBy(0, byId(focused).getBoundingClientRect().top - top);
}

/** The chat, or another tab, may have corrected the household, and with it where the sliders start. */
async function followHousehold() {
  if (byId("drawn").value !== byId("sliders").dataset.version) {
    const { ok, text } = await ask(`${base}/retirement/sliders?${query}`);
    if (ok) byId("sliders").outerHTML = text;
    if (drawings.has(advice)) drawings.get(advice).asked = null;
    adviseSoon();
  }
  if (drawings.get(live).asked === query) showSliders(JSON.parse(byId("drawn").dataset.values));
}

function showSliders(values = {}) {
  const scenario = whatIfs();
  for (const slider of byId("sliders").querySelectorAll("input")) {
    const value = scenario[slider.name] ?? values[slider.name] ?? Number(slider.dataset.planned);
    const output = slider.parentElement.querySelector("output");
    const scale = Number(slider.dataset.scale);
    const scaled = (value / scale).toLocaleString("en", { maximumFractionDigits: slider.step < scale ? 2 : 0 });
    const [min, max] = [slider.dataset.low, slider.dataset.high];
    Object.assign(slider, { min: Math.min(min, value), max: Math.max(max, value), value }); // the chat may go further
    slider.ariaValueText = output.textContent = output.dataset.unit.replace("#", scaled);
  }
}

function adviseSoon() {
  advice.ariaBusy = "true";
  clearTimeout(adviceTimer);
  adviceTimer = setTimeout(() => adviceInSight && redraw(advice, "advice"), ADVICE_AFTER_MS);
}

const carrying = (address) => new URL(address, location).pathname + (query && `?${query}`);

function show(next, options) {
  query = scenarioIn(next);
  showSliders();
  byId("trying").hidden = !query;
  for (const it of document.querySelectorAll("[data-carries]")) {
    const name = it.matches("form") ? "action" : "href";
    it.setAttribute(name, carrying(it.getAttribute(name)));
  }
  document.querySelector("[name=back]").value = carrying(location); // for the language switch
  adviseSoon();
  return redraw(live, "outlook", options);
}

function remember(moved) {
  if (scenarioIn(location.search) === query) return;
  history[moved && moved === lastMoved ? "replaceState" : "pushState"](null, "", carrying(location));
  lastMoved = moved;
}

function change(next, moved, options) {
  const drawn = show(next, options);
  remember(moved);
  return drawn;
}

addEventListener("popstate", () => {
  lastMoved = null;
  if (scenarioIn(location.search) !== query) show(location.search);
});
narrow.addEventListener("change", () => redraw(live, "outlook", { afresh: true }));

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-move]")) {
    target.nextElementSibling.textContent = target.nextElementSibling.dataset.unit.replace("#", target.value);
  } else if (target.closest("#sliders")) {
    const scenario = { ...whatIfs(), [target.name]: target.valueAsNumber };
    if (target.valueAsNumber === Number(target.dataset.planned)) delete scenario[target.name];
    const next = new URLSearchParams(query);
    next.set("scenario", JSON.stringify(scenario));
    show(next);
  } else if (dialog.contains(target) && target.value) {
    // An event starts in one way, and ends in one.
    const ways = [["age", "year", "at"], ["years", "until_age", "until_year", "until_month"]].find((names) => names.includes(target.name));
    for (const other of target.closest("fieldset")?.elements ?? []) {
      if (other !== target && ways?.includes(other.name)) other.value = "";
    }
  }
});

// Browsers limit how often the address may change, so a thumb that is being dragged writes it on being let go.
document.addEventListener("change", ({ target }) => {
  if (target.closest("#sliders")) remember(target.name);
  if (!target.matches("[data-move]")) return;
  const body = new URLSearchParams({ event: target.closest("[data-event]").dataset.event, age: target.value });
  editsWaiting++;
  edits = edits.then(async () => {
    const { ok, text } = await ask(`${base}/timeline/move?${query}`, body);
    editsWaiting--;
    const drawn = change(ok ? text : query, target.id, { afresh: true });
    if (!ok) drawn.then(() => (byId("moving").innerHTML = text));
  });
});

document.addEventListener("click", async (event) => {
  const target = event.target.closest("[data-apply], [data-form], [data-year], [data-close]");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (target.matches("[data-apply]")) {
    event.preventDefault();
    const stays = target.matches("[data-stay]");
    if (!stays) document.querySelector(".planner").scrollIntoView();
    await change(target.search);
    if (!stays) Object.assign(live.querySelector(".outlook") ?? live, { tabIndex: -1 }).focus({ preventScroll: true });
  } else if (target.dataset.form) {
    const { ok, text } = await whileBusy(target, ask(`${base}/timeline/form?${query}&${target.dataset.form}`));
    byId("kinds").hidePopover();
    (ok ? dialog : byId("moving")).innerHTML = text;
    if (ok) dialog.showModal();
  } else if (target.dataset.year) {
    const panel = year.querySelector("[data-reply]");
    panel.replaceChildren();
    panel.innerHTML = (await whileBusy(panel, ask(`${base}/years/${target.dataset.year}?${query}`))).text;
  } else dialog.close();
});

dialog.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!event.submitter?.matches("[data-try]")) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  const { ok, text } = await whileBusy(form, ask(form.dataset.put, new FormData(form)));
  form.querySelector("[data-reply]").innerHTML = ok ? "" : text;
  if (!ok) return markProblems(form);
  dialog.close();
  change(text);
});

// Every pair of claim ages is solved in full, which is worth doing only for somebody who asks.
advice.addEventListener(
  "toggle",
  async ({ target }) => {
    const address = target.dataset.loads;
    if (!address || !target.open) return;
    delete target.dataset.loads;
    const { ok, text } = await ask(address);
    target.lastElementChild.innerHTML = text;
    if (!ok) target.dataset.loads = address;
  },
  true,
);

listen(async (message) => {
  const turn = { message, session_id: chat.dataset.session, message_id: ++turns };
  const { ok, text } = await ask(`${base}/retirement/chat?${query}`, new URLSearchParams(turn));
  chat.querySelector("[data-reply]").innerHTML = ok ? "" : text;
  if (!ok) return false;
  talk.querySelector(".suggestions")?.remove();
  talk.insertAdjacentHTML("beforeend", text);
  const answered = talk.lastElementChild;
  talk.scrollTop = answered.offsetTop;
  chat.scrollIntoView({ block: "nearest" });
  change(answered.dataset.query, null, { afresh: true });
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

new IntersectionObserver((entries) => live.classList.toggle("scrolled", !entries.at(-1).isIntersecting), { rootMargin: "250px" })
  .observe(document.querySelector(".tabs"));

drawings.set(live, { asked: query });
showSliders(JSON.parse(byId("drawn").dataset.values));
// Going back may bring a page that was drawn for an earlier address.
if (scenarioIn(new URL(document.querySelector("[name=back]").value, location).search) !== query) show(query, { afresh: true });
