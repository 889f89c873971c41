import * as guard from "./guard.js";
import * as input from "./input.js";
import { morph } from "./morph.js";
import * as notice from "./notice.js";

const main = document.getElementById("screen");

// show draws a screen that the server has sent.
export function show({ html, waiting }) {
  const [screenBefore, subjectBefore] = [main.firstElementChild, main.querySelector(".subject")];
  const next = document.createElement("template");
  next.innerHTML = html;
  morph(main, next.content);
  notice.draw();

  if (main.firstElementChild !== screenBefore) {
    scrollTo(0, 0);
    main.querySelector("h1").focus({ preventScroll: true });
    input.restoreDraft();
  } else if (main.querySelector(".subject") !== subjectBefore) {
    noteChange();
  }
  guard.show(main.firstElementChild.dataset.shown ?? null);
  count(waiting);
}

export function clear() {
  main.replaceChildren();
  count(0);
}

function noteChange() {
  if (main.querySelector(".end")) {
    notice.keep("This request has changed. Read it again.");
  } else if (input.read().text) {
    guard.ignoreNext("The agent's last message changed as you wrote. Read it, then tap again.");
    notice.keep("The agent's last message has changed.");
  }
  scrollTo(0, 0);
}

function count(waiting) {
  const title = waiting ? `(${waiting}) agenttui` : "agenttui";
  if (document.title !== title) document.getElementById("waiting").textContent = `${waiting} waiting for you`;
  document.title = title;
}
