import { connect } from "./socket.js";

const element = (id) => document.getElementById(id);
const form = element("pair");

// show opens the pairing screen, and calls onPaired with a token once the desk has confirmed this device.
export function show(trouble, onPaired) {
  if (!element("pairing").hidden) return; // the desk may be about to confirm
  element("pairing").hidden = false;
  form.elements.device.value ||= /iPhone|iPad|Android/.exec(navigator.userAgent)?.[0] ?? "Browser";
  ask(trouble);

  form.onsubmit = (event) => {
    event.preventDefault();
    form.hidden = true;
    const socket = connect(
      () => ({ pair: { code: form.elements.code.value, name: form.elements.device.value } }),
      ({ number, token, refused }) => {
        if (number) showNumber(number);
        if (token || refused) socket.close();
        if (refused) ask(refused);
        if (token) onPaired(token);
      },
      () => ask("The connection was lost. Is agenttui web still running?"),
    );
  };
}

export function hide() {
  element("pairing").hidden = true;
}

// takeCode moves a code from the address to the form, so that it stays out of the browser's history.
export function takeCode() {
  const code = new URLSearchParams(location.hash.slice(1)).get("pair");
  if (code === null) return;
  form.elements.code.value = code;
  history.replaceState(null, "", "/");
}

function ask(trouble = "") {
  element("pairing-trouble").textContent = trouble;
  element("pairing-trouble").hidden = !trouble;
  element("confirm").hidden = true;
  form.hidden = false;
}

function showNumber(number) {
  form.elements.code.value = ""; // it is used up
  element("number").textContent = number;
  element("pairing-trouble").hidden = true;
  element("confirm").hidden = false;
}
