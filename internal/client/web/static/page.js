// The server draws every screen. This keeps the connection, shows what comes, and sends what is tapped.
import * as guard from "./guard.js";
import * as input from "./input.js";
import { morph } from "./morph.js";
import { pair, takeCode } from "./pairing.js";
import { connect } from "./socket.js";

const retryTime = 2000;
const noticeTime = 6000;
// maxTapLength keeps a message within what the server reads.
const maxTapLength = 150_000;

const element = (id) => document.getElementById(id);
const place = () => location.hash.slice(1);

let socket = null;
let retrying, noticing;
// sent is the tap whose result has not come yet. It is never sent again.
let sent = null;

// The token is not a cookie, which the browser would also give to every other server on this host.
async function start(trouble = "") {
  if (!localStorage.token) localStorage.token = await pair(trouble);
  open();
}

// A page that is out of view is not being watched, so it holds no connection.
function open() {
  clearTimeout(retrying);
  if (socket || document.hidden) return;
  socket = connect(
    () => ({ token: localStorage.token, place: place() }),
    receive,
    () => {
      close();
      element("offline").hidden = false;
      retrying = setTimeout(open, retryTime);
    },
  );
}

function close() {
  socket?.close();
  socket = null;
  guard.show(null);
  if (sent) say("The connection ended, so your last tap may or may not have arrived. Look before you repeat it.", Infinity);
  sent = null;
}

function receive({ screen, result, refused, unpaired }) {
  if (unpaired) lockOut(refused);
  else if (refused) say(refused);
  if (result) conclude(result);
  if (screen?.place === place()) show(screen);
}

function lockOut(why) {
  sent = null;
  close();
  localStorage.removeItem("token");
  sessionStorage.clear();
  element("screen").replaceChildren();
  element("offline").hidden = true;
  say("");
  count(0);
  start(why);
}

function show({ html, waiting }) {
  const main = element("screen");
  const [before, endBefore] = [main.firstElementChild, main.querySelector(".end")];
  const next = document.createElement("template");
  next.innerHTML = html;
  morph(main, next.content);
  if (main.firstElementChild !== before) {
    scrollTo(0, 0);
    main.querySelector("h1").focus({ preventScroll: true });
    input.restoreDraft();
  } else if (main.querySelector(".end") !== endBefore) {
    scrollTo(0, 0);
    say("This request has changed. Read it again.");
  }
  element("offline").hidden = true;
  guard.show(main.firstElementChild.dataset.shown ?? null);
  count(waiting);
}

function count(waiting) {
  const title = waiting ? `(${waiting}) agenttui` : "agenttui";
  if (document.title !== title) element("waiting").textContent = `${waiting} waiting for you`;
  document.title = title;
}

function tap(click, button) {
  if (sent) return;
  const { subject, why } = guard.judge(click, button);
  if (!subject) return say(why);

  const { action } = button.dataset;
  const { text, choices, drop } = input.read();
  const message = { tap: { action, shown: subject, text, choices } };
  if (action === "approve" && text.trim()) return say("An approval takes no reason. Clear it first, or deny.");
  if (JSON.stringify(message).length > maxTapLength) return say("That text is too long to send.");
  sent = { drop, place: place() };
  say("Sending…", Infinity);
  socket.send(message);
}

function conclude({ text, done }) {
  if (done) sent.drop();
  if (done && sent.place === place()) location.replace("#");
  sent = null;
  say(text, done ? noticeTime : Infinity);
}

function say(text, time = noticeTime) {
  clearTimeout(noticing);
  element("notice").textContent = text;
  if (time < Infinity) noticing = setTimeout(() => say("", Infinity), time);
}

addEventListener("click", (click) => {
  const button = click.target.closest("button[data-action]");
  if (button) tap(click, button);
  else if (!sent && click.target.closest("a, #notice")) say("");
});

addEventListener("hashchange", () => {
  takeCode();
  guard.show(null);
  socket?.send({ place: place() });
});

document.addEventListener("visibilitychange", () => {
  if (document.hidden) close();
  else if (localStorage.token) open();
});

takeCode();
start();
