// Cards are strangers' text. It reaches the page only through these functions, and never as HTML.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Sets an element's text, and hides it if there is none.
 * @param {HTMLElement} element
 */
export function setText(element, text = "") {
  if (element.textContent !== text) element.textContent = text;
  if (element.hidden !== !text) element.hidden = !text;
}

/**
 * Sets what stands between backticks as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`(agentcard [^`]+)`/).map((part, i) => (i % 2 ? make("code", {}, part) : part));
}

/**
 * Gives a parent exactly these children, and moves as few as it can, since a moved one loses the focus.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Draws a list, keeping the element of each item that was there before.
 * @template Item
 * @param {Element} parent
 * @param {Item[]} items
 * @param {(item: Item) => Element} draw
 */
export function drawList(parent, items, draw) {
  const old = new Map([...parent.children].map((child) => [drawnFrom.get(child), child]));
  const children = items.map((item) => {
    const key = JSON.stringify(item);
    const child = old.get(key) ?? draw(item);
    old.delete(key);
    drawnFrom.set(child, key);
    return child;
  });
  arrange(parent, children);
}

/** @type {Record<string, string>} */
const strokes = {
  add: "M8 3.5v9M3.5 8h9",
  check: "M3.5 8.5l3 3 6-7",
  chevron: "M6 3.5L10.5 8 6 12.5",
  copy: "M6 6h7.5v7.5H6zM3.5 10h-1V2.5H10v1",
  cross: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  down: "M8 3v10M4 9l4 4 4-4",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  fix: "M9 2L3.5 9H8l-1 5 5.5-7H8z",
  open: "M2 4v8.5h12v-7H8L6.5 3.5H2z",
  remove: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  undo: "M5.5 3L2.5 6l3 3M3 6h6.5a3.5 3.5 0 010 7H6.5",
  up: "M8 13V3M4 7l4-4 4 4",
};

/** @param {string} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", strokes[name]);
  return svg;
}
