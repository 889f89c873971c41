// morph makes the children of one node like those of another, and keeps the elements that it can.
// So an update takes away neither the focus, nor a screen reader's place, nor what has been typed or ticked.
export function morph(current, next) {
  const byID = new Map([...current.children].filter((child) => child.id).map((child) => [child.id, child]));
  const wantedIDs = new Set([...next.children].map((child) => child.id));
  for (const [id, child] of byID) {
    if (!wantedIDs.has(id)) child.remove();
  }

  let at = current.firstChild;
  for (const wanted of [...next.childNodes]) {
    const kept = wanted.id ? byID.get(wanted.id) : at && !at.id && at.nodeName === wanted.nodeName && at;
    // Moving an element would blur it, so what has no id gives way instead.
    while (kept && at !== kept && !at.id) at = dropped(at);
    if (kept === at && at) at = at.nextSibling;
    else current.insertBefore(kept || wanted, at);
    if (kept) update(kept, wanted);
  }
  while (at) at = dropped(at);
}

// dropped removes a node, and returns the one after it.
function dropped(node) {
  const after = node.nextSibling;
  node.remove();
  return after;
}

function update(node, wanted) {
  if (node.isEqualNode(wanted)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && name !== "open") node.removeAttribute(name); // the reader opened that
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  morph(node, wanted);
}
