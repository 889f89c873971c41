// This evaluates to a list of what is wrong with the screen, by the sizes and contrasts of WCAG 2.
(() => {
  const faults = [];
  const describe = (e) => `<${e.localName}> ${JSON.stringify((e.innerText || e.ariaLabel || "").slice(0, 30))}`;
  const shown = [...document.body.querySelectorAll("*")].filter((e) => e.checkVisibility() && !e.closest(".unseen"));

  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\d.]+/g).map((c) => (c / 255 <= 0.04045 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const background = (e) => {
    const colour = getComputedStyle(e).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? background(e.parentElement) : colour;
  };

  for (const e of shown) {
    const box = e.getBoundingClientRect();
    if (box.width > 0 && (box.left < 0 || box.right > 390.5)) faults.push(`${describe(e)} is wider than the screen`);
    if (e.matches("a, button, summary, textarea, label") && Math.min(box.width, box.height) < 44) faults.push(`${describe(e)} is too small to tap`);
    if (e.matches("button") && box.top < (2 * innerHeight) / 3) faults.push(`${describe(e)} is out of a thumb's reach`);
    if ([...e.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())) {
      const ratio = luminance(getComputedStyle(e).color) / luminance(background(e));
      if (Math.max(ratio, 1 / ratio) < 4.5) faults.push(`${describe(e)} has too little contrast`);
    }
  }
  return faults;
})();
