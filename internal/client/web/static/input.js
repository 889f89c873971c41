// What the person types and ticks. A reason or a reply outlives its screen and a reload, as a draft.

const box = () => document.querySelector(".words");

addEventListener("input", ({ target }) => {
  if (target === box()) sessionStorage.setItem(target.id, target.value);
  else if (target.matches("fieldset textarea")) target.parentElement.querySelector(".other").checked = target.value !== "";
});

export function restoreDraft() {
  if (box() && box().value === "") box().value = sessionStorage.getItem(box().id) ?? "";
}

// read returns what goes with a tap, and the function that drops it once it has arrived.
export function read() {
  const words = box();
  return {
    text: words.value,
    choices: [...document.querySelectorAll("fieldset")].map((question) => ({
      options: [...question.querySelectorAll("input:checked:not(.other)")].map((input) => Number(input.value)),
      text: question.querySelector(".other").checked ? question.querySelector("textarea").value : "",
    })),
    drop() {
      sessionStorage.removeItem(words.id);
      words.value = "";
    },
  };
}
