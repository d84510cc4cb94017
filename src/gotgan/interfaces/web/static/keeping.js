// Changing the language draws the page again. What was typed is kept for that moment, in this tab alone.
const KEY = "gotgan-typed";

const inputs = () => [...document.querySelectorAll("main :is(input, select, textarea)[name]:not([type=hidden], [type=file], [type=password], [type=range])")];
const folds = () => [...document.querySelectorAll("main details")];
const isTicked = (input) => ["checkbox", "radio"].includes(input.type);

document.querySelector("form[action='/console/language']").addEventListener("submit", () => {
  const typed = inputs().map((it) => [it.name, isTicked(it) ? it.checked : it.value]);
  sessionStorage.setItem(KEY, JSON.stringify({ path: location.pathname, typed, open: folds().map((it) => it.open) }));
});

const kept = JSON.parse(sessionStorage.getItem(KEY));
sessionStorage.removeItem(KEY);
if (kept?.path === location.pathname) {
  inputs().forEach((input, place) => {
    const [name, value] = kept.typed[place] ?? [];
    if (name === input.name) input[isTicked(input) ? "checked" : "value"] = value;
  });
  folds().forEach((fold, place) => (fold.open ||= kept.open[place]));
}
