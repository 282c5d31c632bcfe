/** @import { Draft } from "./types.js" */
import { toast } from "./toast.js";

/** Starts the Go program, and returns its draft. */
export async function startGo() {
  const go = new Go();
  const response = await fetch("builder.wasm");
  if (!response.ok) throw new Error(`builder.wasm answered ${response.status}`);
  // Not instantiateStreaming, which needs a content type that many static hosts don't send.
  const { instance } = await WebAssembly.instantiate(await response.arrayBuffer(), go.importObject);
  go.run(instance).then(() => toast("The builder has stopped. Reload the page to go on from your draft.", "error"));
  return globalThis.agentcard;
}

/**
 * @param {Draft} draft
 * @returns {string}
 */
export function cardText(draft) {
  return JSON.parse(draft.quotedText().value);
}
