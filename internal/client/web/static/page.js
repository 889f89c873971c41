// The server draws every screen. This keeps the connection, shows what comes, and sends what is tapped.
import * as guard from "./guard.js";
import * as input from "./input.js";
import * as notice from "./notice.js";
import * as pairing from "./pairing.js";
import * as screen from "./screen.js";
import { connect } from "./socket.js";

const retryTime = 2000;
// staleTime is how long an old screen may stand, with no word that it is old, while the page connects.
const staleTime = 1000;
// maxTapLength keeps a message within what the server reads.
const maxTapLength = 150_000;

const offline = document.getElementById("offline");
const place = () => location.hash.slice(1);

let socket = null;
// timer tries again while there is no socket, and marks the screen as old while there is one.
let timer;
// sent is the tap whose result has not come yet. It is never sent again.
let sent = null;
let cameFromList = false;

// open goes by the token as it is now, since another tab may have paired or been locked out.
// The token is not a cookie, which the browser would also give to every other server on this host.
function open() {
  const { token } = localStorage;
  if (socket || document.hidden) return;
  clearTimeout(timer);
  if (!token) return lockOut();

  pairing.hide();
  timer = setTimeout(() => (offline.hidden = false), staleTime);
  socket = connect(
    () => ({ token, place: place() }),
    (message) => receive(message, token),
    () => {
      close();
      offline.hidden = false;
      timer = setTimeout(open, retryTime);
    },
  );
}

function close() {
  clearTimeout(timer);
  socket?.close();
  socket = null;
  guard.show(null);
  if (sent) notice.keep("The connection ended, so your last tap may or may not have arrived. Look before you repeat it.");
  sent = null;
}

function receive(message, token) {
  if (message.result) conclude(message.result);
  if (message.screen?.place === place()) {
    clearTimeout(timer);
    offline.hidden = true;
    screen.show(message.screen);
  }
  if (message.refused) {
    if (message.unpaired && localStorage.token === token) localStorage.removeItem("token");
    close();
    lockOut(message.refused);
  }
}

function lockOut(why) {
  sessionStorage.clear();
  notice.say();
  screen.clear();
  offline.hidden = true;
  pairing.show(why, (token) => {
    localStorage.token = token;
    open();
  });
}

function tap(click, button) {
  if (sent) return;
  const { subject, why } = guard.judge(click, button);
  if (!subject) return notice.say(why);

  const { action } = button.dataset;
  const { text, choices, drop } = input.read();
  const message = { tap: { action, shown: subject, text, choices } };
  if (action === "approve" && text.trim()) return notice.say("An approval takes no reason. Clear it first, or deny.");
  if (JSON.stringify(message).length > maxTapLength) return notice.say("That text is too long to send.");
  sent = { drop, place: place() };
  notice.keep("Sending…");
  socket.send(message);
}

function conclude({ text, done }) {
  if (done) {
    notice.say(text);
    sent.drop();
    if (sent.place === place()) goToList();
  } else {
    notice.keep(text);
  }
  sent = null;
}

// goToList adds nothing to the history, so the phone's own Back never leads to what has been answered.
function goToList() {
  if (cameFromList) history.back();
  else location.replace("#");
  cameFromList = false;
}

addEventListener("click", (click) => {
  const control = click.target.closest("button[data-action], a");
  if (control?.localName === "button") return tap(click, control);
  if (control && !sent) notice.say();
  if (control?.hash === "") {
    click.preventDefault();
    goToList();
  }
});

addEventListener("hashchange", ({ oldURL }) => {
  pairing.takeCode();
  cameFromList = new URL(oldURL).hash === "" && place() !== "";
  guard.show(null);
  socket?.send({ place: place() });
});

// A page that is out of view is not being watched, so it holds no connection.
document.addEventListener("visibilitychange", () => (document.hidden ? close() : open()));

pairing.takeCode();
open();
