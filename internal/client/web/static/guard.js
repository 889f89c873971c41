// The guard tells a deliberate tap from an accident, by the rules that the dashboard has for keys.

// readTime is how long a subject must be on screen before a tap decides it.
const readTime = 400;
// restTime is how long a button must rest between two taps, so that a double tap is never a second thought.
const restTime = 1000;

let subject = null;
let shownAt = 0;
let tappedAt = -Infinity;
let touchedAt = null;
let doubt = "";

// A tap dates from when the finger came down, which may have been on another subject.
addEventListener("pointerdown", () => (touchedAt = performance.now()), true);
addEventListener("hashchange", () => (doubt = ""));
addEventListener("scroll", noteReading);
addEventListener("resize", noteReading);
addEventListener("toggle", noteReading, true);

// The stage is "unread" until the end of the request has been in view, then "ready", and "warned" after a first tap on a warning.
// The style sheet labels the button by it.
const page = document.body.dataset;

// show notes what the screen is about. With null, nothing on it can be decided.
export function show(digest) {
  if (digest !== subject) {
    subject = digest;
    shownAt = performance.now();
    page.stage = "unread";
  }
  noteReading();
}

// ignoreNext has the next tap on this screen ignored, for this reason.
export function ignoreNext(why) {
  doubt = why;
}

function noteReading() {
  const end = document.querySelector(".end");
  if (page.stage !== "unread" || !end || end.closest("details:not([open])")) return;
  if (end.getBoundingClientRect().top <= document.getElementById("bar").getBoundingClientRect().top) page.stage = "ready";
}

// judge returns the subject that a click decides, or else why it does not, which may be nothing to speak of.
export function judge(click, button) {
  const at = click.detail > 0 && touchedAt !== null ? touchedAt : performance.now(); // a key or a screen reader touches nothing
  const hurried = at - tappedAt < restTime;
  const approves = button.dataset.action === "approve";
  touchedAt = null;
  tappedAt = performance.now();

  if (subject === null) return { why: "Nothing was sent, since this screen is not live." };
  if (at - shownAt < readTime) return { why: "Ignored: this has only just come up. Look, then tap again." };
  if (doubt) {
    const why = doubt;
    doubt = "";
    return { why };
  }
  if (approves && page.stage === "unread") {
    readOn();
    return { why: "" };
  }
  if (hurried) return { why: "Ignored: that was too quick. Wait a second, then tap again." };
  if (approves && "warned" in button.dataset && page.stage !== "warned") {
    page.stage = "warned";
    return { why: `${document.querySelector(".warning").textContent}. Tap again to approve.` };
  }
  return { subject };
}

function readOn() {
  const details = document.querySelector(".end").closest("details:not([open])");
  if (details) details.open = true;
  else scrollBy(0, 0.85 * document.getElementById("bar").getBoundingClientRect().top);
}
