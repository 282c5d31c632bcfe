// The ways to open a card: the dialog, a drop, and a paste outside any field.

import { byId, setText } from "./dom.js";
import { toast } from "./toast.js";

/** More than any card, so that Go refuses a huge file without all of it being read. */
const enough = 8 << 20;

/** @param {(bytes: Uint8Array) => string | undefined} open returns why the card was refused */
export function startOpener(open) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("opener"));
  const picker = /** @type {HTMLInputElement} */ (byId("opener-file"));
  const pasted = /** @type {HTMLTextAreaElement} */ (byId("opener-text"));
  const problem = byId("opener-error");

  /** @param {Blob} blob */
  const take = async (blob) => {
    const error = await blob
      .slice(0, enough)
      .arrayBuffer()
      .then(
        (buffer) => open(new Uint8Array(buffer)),
        () => "that can't be read as a file",
      );
    if (!error) dialog.close();
    else if (dialog.open) setText(problem, `Not opened: ${error}.`);
    else toast(`Not opened: ${error}.`, "error");
  };

  byId("open").addEventListener("click", () => {
    pasted.value = "";
    setText(problem);
    dialog.showModal();
  });
  byId("opener-cancel").addEventListener("click", () => dialog.close());
  byId("opener-pick").addEventListener("click", () => picker.click());
  byId("opener-open").addEventListener("click", () => take(new Blob([pasted.value])));
  picker.addEventListener("change", async () => {
    if (picker.files?.length) await take(picker.files[0]);
    picker.value = "";
  });

  document.addEventListener("paste", (event) => {
    if (event.target instanceof Element && event.target.matches("input[type=text], textarea")) return;
    const data = event.clipboardData;
    if (data) take(data.files[0] ?? new Blob([data.getData("text/plain")]));
  });
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take(event.dataTransfer.files[0]);
  });
}
