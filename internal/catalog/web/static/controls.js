// The small comforts: copying, the way to the builder, dropping a file, and the keyboard.

let toastTimer = 0;

/** @param {string} message */
function toast(message) {
  const element = /** @type {HTMLElement} */ (document.getElementById("toast"));
  element.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => element.replaceChildren(), 4000);
}

for (const button of document.querySelectorAll("button")) {
  const text = button.dataset.copy;
  if (text === undefined) continue;
  button.hidden = !isSecureContext; // there is no clipboard over plain HTTP
  button.addEventListener("click", () =>
    navigator.clipboard.writeText(text).then(
      () => toast("Copied"),
      () => toast("The browser didn't allow copying."),
    ),
  );
}

const edit = document.getElementById("edit");
if (edit instanceof HTMLAnchorElement) {
  edit.addEventListener("click", async (event) => {
    event.preventDefault();
    try {
      const response = await fetch(edit.dataset.card ?? "");
      if (!response.ok) throw new Error(response.statusText);
      sessionStorage.setItem(edit.dataset.handoff ?? "", await response.text());
      location.assign(edit.href);
    } catch {
      toast("The card couldn't be handed over. Export it, and open the file in the builder.");
    }
  });
}

const picker = document.getElementById("file");
if (picker instanceof HTMLInputElement) {
  picker.addEventListener("change", () => picker.files?.length && picker.form?.requestSubmit());
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    picker.files = event.dataTransfer.files;
    picker.form?.requestSubmit();
  });
}

// Fetching a card can take seconds, so the button that was pressed shows that it is at work.
document.addEventListener("submit", (event) => {
  if (!event.defaultPrevented) event.submitter?.setAttribute("aria-busy", "true");
});
addEventListener("pageshow", () => document.querySelector("[aria-busy]")?.removeAttribute("aria-busy"));

document.addEventListener("keydown", (event) => {
  const box = document.querySelector("input[type=search]");
  const isWriting = document.activeElement?.matches("input:not([type=checkbox]), textarea, select");
  if (event.key !== "/" || event.ctrlKey || event.metaKey || isWriting || !(box instanceof HTMLInputElement)) return;
  event.preventDefault();
  box.focus();
  box.select();
});

// A reload, or a link that is passed on, shouldn't repeat the news of an action.
const here = new URL(location.href);
if (here.searchParams.has("done")) {
  here.searchParams.delete("done");
  history.replaceState(null, "", here);
}
