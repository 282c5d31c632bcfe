import { byId, icon, make, prose } from "./dom.js";

/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/**
 * Shows a message in place of the last. One with a tone or an action stays until it is closed.
 * @param {string} text
 * @param {{label: string, run: () => void}} [action]
 */
export function toast(text, tone = "", action = undefined) {
  const box = make("div", { class: `toast ${tone}` }, make("p", {}, ...prose(text)));
  if (action) {
    const button = make("button", { type: "button", class: "button small", id: "toast-action" }, action.label);
    button.addEventListener("click", () => {
      box.remove();
      action.run();
    });
    box.append(button);
  }
  const close = make("button", { type: "button", class: "button small quiet tool", "aria-label": "Close" });
  close.append(icon("cross"));
  close.addEventListener("click", () => box.remove());
  box.append(close);
  byId("toasts").replaceChildren(box);
  clearTimeout(timer);
  if (!tone && !action) timer = setTimeout(() => box.remove(), 3000);
}

/** Takes away a message whose action no longer applies. */
export function withdrawOffer() {
  document.getElementById("toast-action")?.parentElement?.remove();
}
