// Starts the Go program and wires the page to it. Every decision about the card is made there.

/** @import { Update } from "./types.js" */
import { copyButton, copyText } from "./clipboard.js";
import { byId, icon, make } from "./dom.js";
import { cardText, startGo } from "./draft.js";
import { Form } from "./form.js";
import { browserHome, fileHome } from "./homes.js";
import { startOpener } from "./opener.js";
import { updatePreview } from "./preview.js";
import { startTabs } from "./tabs.js";
import { toast, withdrawOffer } from "./toast.js";

async function start() {
  const draft = await startGo();
  const form = new Form({
    edit(id, value) {
      draft.edit(id, value);
      show();
    },
    leave: () => draft.leave(),
    unfold(id) {
      draft.unfold(id);
      draw();
    },
  });
  const home = ("file" in document.body.dataset ? fileHome : browserHome)(draft, show, delivered);
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let pause;

  function draw() {
    /** @type {Update} */
    const update = JSON.parse(draft.update().value);
    form.apply(update);
    updatePreview(update);
    return update.message;
  }

  /** Draws a change. Quietly, it leaves out Go's message. */
  function show(quietly = false) {
    const { text, tone, undo } = draw();
    const run = () => {
      draft.undo();
      show();
    };
    withdrawOffer();
    if (text && !quietly) toast(text, tone, undo ? { label: "Undo", run } : undefined);
    clearTimeout(pause);
    pause = setTimeout(() => {
      draft.settle();
      draw();
      home.keep();
    }, 300);
  }

  /** @param {string} done says how the card has just left the page */
  function delivered(done) {
    const grade = form.nodes.get("grade");
    if (grade?.tone) toast(`${done}, but the card isn't ready (${grade.hint}).`, "warning");
    else toast(`${done}.`);
  }

  await home.start();
  document.addEventListener("visibilitychange", home.keep);
  addEventListener("pagehide", home.keep);
  byId("reset").addEventListener("click", home.reset);
  byId("copy").addEventListener("click", async () => (await copyText(cardText(draft))) && delivered("Copied"));
  byId("download").addEventListener("click", () => {
    const href = URL.createObjectURL(new Blob([cardText(draft)], { type: "application/json" }));
    make("a", { href, download: "agent-card.json" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    delivered("Downloaded");
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    byId(byId("save").hidden ? "download" : "save").click();
  });
  startOpener((bytes) => {
    const { error } = draft.open(bytes);
    if (!error) show();
    return error;
  });
  startTabs();
  byId("loading").remove();
  byId("workspace").hidden = byId("actions").inert = false;
  performance.mark("ready");
}

for (const button of document.querySelectorAll("[data-icon]")) {
  button.prepend(icon(button.getAttribute("data-icon") ?? ""));
}
for (const snippet of document.querySelectorAll("pre")) {
  snippet.after(copyButton(snippet, snippet.previousElementSibling?.textContent ?? ""));
}
start().catch((error) => {
  Object.assign(byId("loading"), {
    className: "notice error loading",
    textContent: `The builder can't start: ${error.message}`,
  });
});
