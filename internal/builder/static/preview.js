// The card's text, one element a line, of which a keystroke redraws only those that changed.

/** @import { Update } from "./types.js" */
import { byId, make } from "./dom.js";

const panel = byId("panel-card");
const token = /"(?:[^"\\]|\\.)*"(\s*:)?|[\w.+-]+/g;
/** Past this length a line is left uncoloured, which is far cheaper. */
const longLine = 4000;

/** @type {HTMLElement[]} */
let lines = [];
/** @type {HTMLElement[]} */
let marked = [];
/** @type {HTMLElement[]} */
let changed = [];

/**
 * @param {HTMLElement} line
 * @param {string} text
 */
function drawLine(line, text) {
  line.replaceChildren();
  line.style.setProperty("--indent", `${Math.min(text.search(/\S|$/), 24)}ch`);
  let end = 0;
  for (const { 0: match, 1: colon = "", index } of text.length < longLine ? text.matchAll(token) : []) {
    const kind = colon ? "key" : match.startsWith('"') ? "string" : "literal";
    const word = match.slice(0, match.length - colon.length);
    line.append(text.slice(end, index), make("span", { class: kind }, word));
    end = index + word.length;
  }
  line.append(text.slice(end));
}

/** @param {Update} update */
export function updatePreview({ from, drop, lines: texts, marks }) {
  if (drop > 0 || texts.length > 0) {
    // Elements are reused, since a new one makes the browser number every line again.
    const fresh = texts.map((_, i) => (i < drop ? lines[from + i] : make("div")));
    const redrawn = fresh.filter((line, i) => {
      const differs = line.textContent !== texts[i] || !line.isConnected;
      if (differs) drawLine(line, texts[i]);
      return differs;
    });
    for (const line of lines.slice(from + texts.length, from + drop)) line.remove();
    for (const line of fresh.slice(drop)) panel.insertBefore(line, lines[from + drop] ?? null);
    lines = [...lines.slice(0, from), ...fresh, ...lines.slice(from + drop)];
    highlight(redrawn);
  }
  const tones = new Map(marks.map(({ line, tone }) => [lines[line - 1], tone]));
  for (const line of marked) if (!tones.has(line)) delete line.dataset.tone;
  for (const [line, tone] of tones) if (line && line.dataset.tone !== tone) line.dataset.tone = tone;
  marked = [...tones.keys()].filter(Boolean);
}

/**
 * Shows where a small edit went.
 * @param {HTMLElement[]} fresh
 */
function highlight(fresh) {
  for (const line of changed) line.className = "";
  changed = fresh.length <= 12 ? fresh : [];
  for (const line of changed) line.className = "changed";
  const [first] = changed;
  // In the next frame, when the browser has to lay the page out anyway.
  requestAnimationFrame(() => {
    if (!first?.isConnected) return;
    const top = first.offsetTop - panel.scrollTop;
    if (top < 0 || top > panel.clientHeight - 40) panel.scrollTop = first.offsetTop - panel.clientHeight / 3;
  });
}
