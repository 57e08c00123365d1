import { redraw } from "../common/dom.js";

/** Keeps one child for each item, and redraws only those that changed, so that only new ones animate. */
export function redrawEach(parent, items, keyOf, make, draw) {
  const old = new Map([...parent.children].map((child) => [child.dataset.key, child]));
  const keys = items.map(keyOf);
  for (const [key, child] of old) if (!keys.includes(key)) child.remove();
  return items.map((item, n) => {
    const child = old.get(keys[n]) ?? make(item);
    child.dataset.key = keys[n];
    if (parent.children[n] !== child) parent.insertBefore(child, parent.children[n] ?? null);
    if (draw) redraw(child, item, draw);
    return child;
  });
}
