import { icon, make } from "./dom.js";
import { toast } from "./toast.js";

/**
 * Copies text, and reports whether that worked. Browsers refuse on a page that isn't HTTPS or local.
 * @param {string} text
 */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    toast("The browser won't let this page copy. Select the text, or use Download.", "error");
    return false;
  }
}

/**
 * @param {HTMLElement} source
 * @param {string} label
 */
export function copyButton(source, label) {
  const attributes = {
    type: "button",
    class: "button small quiet tool",
    title: "Copy",
    "aria-label": `Copy: ${label}`,
  };
  const button = make("button", attributes, icon("copy"));
  button.addEventListener("click", async () => (await copyText(source.textContent ?? "")) && toast("Copied."));
  return button;
}
