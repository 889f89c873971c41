// This evaluates to a function that scrolls to the control with a text or label, and returns its middle once nothing covers that.
(selector, label, willTap) => {
  const matches = (e) => e.checkVisibility() && (e.ariaLabel === label || e.innerText.includes(label));
  const find = () => [...document.querySelectorAll(selector)].find(matches);
  const control = find();
  if (!control) return null;
  if (!control.closest(".bar")) control.scrollIntoView({ block: "center" });
  const box = control.getBoundingClientRect();
  const [X, Y] = [box.x + box.width / 2, box.bottom - Math.min(box.height / 2, 22)];
  if (!control.contains(document.elementFromPoint(X, Y))) return null;
  if (!willTap) return { X, Y };

  // An update can move the control before the tap comes. The page does not get a tap that missed.
  window.tapResult = "";
  const note = (click) => {
    window.tapResult = find()?.contains(click.target) ? "hit" : "missed";
    if (window.tapResult === "hit") return;
    click.preventDefault();
    click.stopPropagation();
  };
  addEventListener("click", note, { capture: true, once: true });
  return { X, Y };
}
