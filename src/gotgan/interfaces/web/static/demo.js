// Does what a card issuer's app server would: sends the turn, and draws what `ui` asks for.
import { ask, element, listen } from "./console.js";

const byId = (id) => document.getElementById(id);
const demo = byId("demo").dataset;
let turns = 0;
let last;

async function post(request) {
  const { ok, text } = await ask("/console/demo", JSON.stringify(request), "application/json");
  byId("chat").querySelector("[data-reply]").innerHTML = ok ? "" : text;
  byId("request").textContent = JSON.stringify(request, null, 2);
  byId("response").textContent = ok ? JSON.stringify(JSON.parse(text), null, 2) : "–";
  return ok && text;
}

async function takeTurn(fields, shown) {
  const data = last ? {} : { data: { source_code: "demo", payload: JSON.parse(demo.payload) } };
  const request = { session_id: demo.session, message_id: `turn-${++turns}`, ...fields, ...data };
  const text = await post(request);
  if (!text) return false;
  last = { request, text };
  byId("resend").disabled = false;
  byId("resent").textContent = "";
  draw(shown, JSON.parse(text));
  return true;
}

function draw(shown, { reply, status, selection, ui, confirmation_id }) {
  const talk = byId("talk");
  const turn = element("div", "turn", "");
  talk.querySelectorAll(".suggestions, .confirm").forEach((outdated) => outdated.remove());
  turn.append(element("p", "said", shown), element("p", "answer", reply));
  if (confirmation_id) turn.append(element("code", "confirmation", confirmation_id));
  if (ui?.kind === "confirm_card") turn.append(confirmCard(selection));
  const options = turn.appendChild(element("p", "suggestions", ""));
  for (const option of ui?.options ?? []) options.appendChild(element("button", "", option)).dataset.say = "";
  talk.append(turn);
  talk.scrollTop = talk.scrollHeight; // the button to confirm comes last
  byId("chat").scrollIntoView({ block: "nearest" });
  for (const row of document.querySelectorAll(".statement tr")) {
    const chosen = Boolean(selection?.tx_ids.includes(row.dataset.id));
    row.classList.toggle("chosen", chosen && status === "select_proposed");
    if (chosen && status === "pay_confirmed") row.classList.add("paid");
  }
}

function confirmCard({ payable_amount, proposal_id }) {
  const card = byId("confirm-card").content.cloneNode(true);
  const button = card.querySelector("button");
  card.querySelector("strong").textContent = `₩${payable_amount.toLocaleString("en")}`;
  button.addEventListener("click", () => takeTurn({ confirm: proposal_id }, button.textContent));
  return card;
}

listen((message) => takeTurn({ message }, message));

byId("resend").addEventListener("click", async () => {
  const note = byId("resent");
  note.textContent = (await post(last.request)) === last.text ? note.dataset.same : note.dataset.different;
});
