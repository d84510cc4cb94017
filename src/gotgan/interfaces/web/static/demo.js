// Does what a card issuer's app would: sends the turn, draws what `ui` asks for, and keeps the statement.
import { ask, element, listen, whileBusy } from "./console.js";

const QUIET_MS = 1000;
const STORED_AS = "gotgan-demo";

const byId = (id) => document.getElementById(id);
const copyOf = (template) => byId(template).content.firstElementChild.cloneNode(true);
const won = (amount) => amount.toLocaleString("en");
const owedOn = (transaction) => transaction.remaining_principal ?? transaction.amount;
const [demo, talk, form] = [byId("demo").dataset, byId("talk"), byId("chat")];
const openers = talk.firstElementChild;
let arming;

/** `unanswered` is a request whose reply has not come. It is sent again as it was, so it cannot pay twice. */
function stored() {
  const fresh = { session: demo.session, payload: JSON.parse(demo.payload), turns: [], unanswered: null, last: null };
  return JSON.parse(localStorage.getItem(STORED_AS)) ?? fresh;
}

function change(edit) {
  const state = stored();
  edit(state);
  localStorage.setItem(STORED_AS, JSON.stringify(state));
}

async function post(request) {
  const { ok, text } = await ask("/console/demo", JSON.stringify(request), "application/json");
  form.querySelector("[data-reply]").innerHTML = ok ? "" : text;
  showExchange({ request, text: ok && text });
  return ok && text;
}

function takeTurn(fields, shown) {
  const { session, payload, unanswered } = stored();
  const again = unanswered?.shown === shown && unanswered.request.confirm === fields.confirm;
  const ids = { session_id: session, message_id: crypto.getRandomValues(new Uint32Array(2)).join("x") };
  return send(again ? unanswered : { shown, request: { ...ids, ...fields, data: { source_code: "demo", payload } } });
}

async function send({ shown, request }) {
  change((state) => (state.unanswered = { shown, request }));
  const text = await post(request);
  if (!text) return false;
  const { figures, ...answer } = JSON.parse(text);
  change((state) => {
    if (answer.status !== "failed") state.unanswered = null;
    if (answer.confirmation_id) settle(state.payload, answer.selection);
    if (!answer.reference || !state.turns.some((it) => it.reference === answer.reference)) state.turns.push({ shown, ...answer });
    state.last = { request, text };
  });
  draw();
  form.scrollIntoView({ block: "nearest" });
  return true;
}

function settle({ transactions }, { tx_ids, parts = [] }) {
  for (const paid of transactions.filter((it) => tx_ids.includes(it.tx_id))) {
    const left = parts.find((it) => it.tx_id === paid.tx_id)?.remaining_principal ?? 0;
    paid.remaining_principal = Math.min(owedOn(paid), left);
  }
}

function draw() {
  const { turns, payload, last } = stored();
  const latest = turns.at(-1);
  talk.replaceChildren(...(latest ? turns.map(drawTurn) : [openers]));
  if (latest?.ui) talk.lastChild.append(latest.ui.kind === "confirm_card" ? confirmCard(latest.selection) : suggestions(latest.ui));
  talk.scrollTop = talk.lastChild.offsetTop; // a proposal is read from its top, and its button comes last
  drawStatement(payload, latest?.status === "select_proposed" ? latest.selection.tx_ids : []);
  if (last) showExchange(last);
  byId("resend").disabled = !last;
  byId("resent").textContent = "";
  for (const button of talk.querySelectorAll("button")) button.disabled = Boolean(latest);
  armOnceQuiet();
}

/** A button that appears under a finger must not take the next tap, so each tap starts the wait again. */
function armOnceQuiet() {
  clearTimeout(arming);
  arming = setTimeout(() => talk.querySelectorAll("button").forEach((button) => (button.disabled = false)), QUIET_MS);
}

function drawTurn({ shown, reply, confirmation_id, reference }) {
  const turn = element("div", "turn", "");
  turn.append(element("p", "said", shown), element("p", "answer", reply));
  if (confirmation_id) turn.appendChild(copyOf("confirmed")).querySelector("code").textContent = confirmation_id;
  if (reference) {
    const line = turn.appendChild(copyOf("reference"));
    line.querySelector("code").textContent = reference;
    line.querySelector("a")?.setAttribute("href", `/console/answers/${reference}`);
  }
  return turn;
}

function suggestions({ options }) {
  const row = element("p", "suggestions", "");
  for (const option of options) row.appendChild(element("button", "", option)).dataset.say = "";
  return row;
}

function confirmCard({ payable_amount, proposal_id }) {
  const card = copyOf("confirm-card");
  const button = card.querySelector(".primary");
  card.querySelector("strong").textContent = `₩${won(payable_amount)}`;
  button.addEventListener("click", () => {
    if (form.ariaBusy !== "true") whileBusy(form, takeTurn({ confirm: proposal_id }, button.textContent));
  });
  return card;
}

function drawStatement({ transactions, partial_prepayment = false }, chosen) {
  for (const transaction of transactions) {
    const row = document.querySelector(`.statement [data-id="${CSS.escape(transaction.tx_id)}"]`);
    row.lastElementChild.textContent = won(owedOn(transaction));
    row.classList.toggle("chosen", chosen.includes(transaction.tx_id));
    row.classList.toggle("paid", !owedOn(transaction));
  }
  byId("owed").textContent = won(transactions.reduce((sum, it) => sum + owedOn(it), 0));
  byId("in-parts").checked = partial_prepayment;
}

function showExchange({ request, text }) {
  byId("request").textContent = JSON.stringify(request, null, 2);
  byId("response").textContent = text ? JSON.stringify(JSON.parse(text), null, 2) : "–";
}

listen((message) => takeTurn({ message }, message));
document.addEventListener("pointerdown", armOnceQuiet, true);
window.addEventListener("storage", draw); // another tab took a turn

byId("in-parts").addEventListener("change", ({ target }) => change((state) => (state.payload.partial_prepayment = target.checked)));

byId("start-over").addEventListener("click", () => {
  localStorage.removeItem(STORED_AS);
  location.reload();
});

byId("resend").addEventListener("click", async () => {
  const [note, { last }] = [byId("resent"), stored()];
  note.textContent = (await post(last.request)) === last.text ? note.dataset.same : note.dataset.different;
});

draw();
if (stored().unanswered) whileBusy(form, send(stored().unanswered));
