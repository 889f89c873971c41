// The notice is one line on what came of a tap. Each screen has a place for it, where it moves no button.

const shortTime = 6000;

let text = "";
let expiry;

// say shows a notice for a few seconds. With no text, it takes the notice away.
export function say(words = "") {
  keep(words);
  if (words) expiry = setTimeout(say, shortTime);
}

// keep shows a notice until it is tapped, or replaced.
export function keep(words) {
  clearTimeout(expiry);
  text = document.getElementById("spoken").textContent = words;
  const wasAtEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  draw();
  if (wasAtEnd) scrollTo(0, document.documentElement.scrollHeight); // or it would cover the last lines
}

// draw puts the notice on a screen that has just come.
export function draw() {
  const place = document.querySelector(".notice");
  if (!place) return;
  place.textContent = text;
  place.onclick = () => say();
}
