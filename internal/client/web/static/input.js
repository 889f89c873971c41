// What the person types and ticks. It outlives its screen and a reload, as a draft.

const fields = () => [...document.querySelectorAll("#screen :is(input, textarea)")];
const property = (field) => (field.localName === "input" ? "checked" : "value");

// A field's draft belongs to the nearest id, which for a question's is the digest of what was asked.
const key = (field, index) => field.id || `${field.closest("[id]").id}-${index}`;

addEventListener("input", ({ target }) => {
  if (target.matches("fieldset textarea")) target.parentElement.querySelector(".other").checked = target.value !== "";
  fields().forEach((field, index) => sessionStorage.setItem(key(field, index), JSON.stringify(field[property(field)])));
});

export function restoreDraft() {
  fields().forEach((field, index) => {
    const draft = sessionStorage.getItem(key(field, index));
    if (draft !== null) field[property(field)] = JSON.parse(draft);
  });
}

// read returns what goes with a tap, and the function that drops it once it has arrived.
export function read() {
  const words = document.querySelector(".words");
  const keys = fields().map(key);
  return {
    text: words.value,
    choices: [...document.querySelectorAll("fieldset")].map((question) => ({
      options: [...question.querySelectorAll("input:checked:not(.other)")].map((input) => Number(input.value)),
      text: question.querySelector(".other").checked ? question.querySelector("textarea").value : "",
    })),
    drop() {
      keys.forEach((name) => sessionStorage.removeItem(name));
      words.value = "";
    },
  };
}
