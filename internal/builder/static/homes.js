// Where the draft lives: in the browser, or in the file that `agentcard builder FILE` named.

/** @import { Draft } from "./types.js" */
import { byId, make, setText } from "./dom.js";
import { cardText } from "./draft.js";
import { read, write } from "./storage.js";
import { toast } from "./toast.js";

/**
 * @typedef {object} Home
 * @property {() => Promise<void>} start gives the draft its first card
 * @property {() => void} keep is called soon after each change
 * @property {() => Promise<void>} reset
 */

const draftKey = "agentcard.draft";
/** See HandoffKey in builder.go. */
const handoffKey = "agentcard.open";
const encoder = new TextEncoder();

/**
 * @param {Draft} draft
 * @param {(quietly?: boolean) => void} show
 * @returns {Home}
 */
export function browserHome(draft, show) {
  const sample = draft.store().value;
  /** @type {string | null} */
  let kept = sample;
  let warned = false;
  /** @param {string | null} stored */
  const put = (stored) => {
    write("sessionStorage", draftKey, stored); // so that each tab gets its own draft back
    return write("localStorage", draftKey, stored);
  };
  const keep = () => {
    const { value: stored = null, error } = draft.store();
    if (stored === kept) return;
    kept = stored;
    if ((!put(stored === sample ? null : stored) || error) && !warned) {
      warned = true;
      toast("The browser won't store this draft, so download the card before you leave.", "warning");
    }
  };
  return {
    keep,
    async start() {
      // Everything has loaded, and from here on the browser refuses any request, even to this origin.
      const content = "connect-src 'none'; script-src 'wasm-unsafe-eval'; style-src 'none'";
      document.head.append(make("meta", { "http-equiv": "Content-Security-Policy", content }));

      const stored = read("sessionStorage", draftKey) ?? read("localStorage", draftKey);
      let error = stored ? draft.restore(stored).error : undefined;
      kept = draft.store().value;
      const handed = read("sessionStorage", handoffKey);
      if (handed !== null) {
        write("sessionStorage", handoffKey, null);
        error = draft.open(encoder.encode(handed)).error;
      }
      show(handed !== null && !stored);
      if (error) toast(`Not opened: ${error}.`, "error");
    },
    async reset() {
      draft.reset();
      show();
      put(null);
      kept = sample;
    },
  };
}

/**
 * @param {Draft} draft
 * @param {(quietly?: boolean) => void} show
 * @param {(done: string) => void} delivered
 * @returns {Home}
 */
export function fileHome(draft, show, delivered) {
  const key = `${draftKey}:${location.pathname}`;
  const revisionKey = `${key}:revision`;
  let saved = "";
  let revision = "";
  let offered = false;
  const isEdited = () => cardText(draft) !== saved;

  /** @param {RequestInit} [init] */
  const request = async (init) => {
    const response = await fetch("file", init).catch(() => {
      throw new Error("`agentcard builder` has stopped. Download keeps your version.");
    });
    if (!response.ok) throw new Error(await response.text());
    revision = response.headers.get("ETag") ?? "";
    return response;
  };
  const load = async () => {
    const file = await (await request()).json();
    saved = file.text;
    for (const [rule, severity] of Object.entries(file.severities)) draft.setSeverity(rule, severity);
    draft.open(encoder.encode(saved));
    setText(byId("file-name"), file.name);
    document.title = `${file.name} · Agent Card builder`;
  };
  const keep = () => {
    const edited = isEdited();
    setText(byId("file-state"), edited ? "Unsaved changes" : "Saved");
    byId("file-state").className = edited ? "badge warning" : "badge ok";
    if (edited || !offered) {
      write("sessionStorage", key, edited ? (draft.store().value ?? null) : null);
      write("sessionStorage", revisionKey, edited ? revision : null);
    }
    offered &&= !edited;
  };
  /** @param {Error} error */
  const complain = (error) => toast(error.message, "error");
  const save = async () => {
    const body = cardText(draft);
    await request({ method: "PUT", headers: { "If-Match": revision }, body });
    saved = body;
    keep();
    delivered("Saved");
  };
  /**
   * Offers to bring edits back. They keep the revision that they were made to, so that Save refuses if it is an old one.
   * @param {string} label
   * @param {string} madeTo
   * @param {() => void} bringBack
   */
  const offer = (label, madeTo, bringBack) => {
    const run = () => {
      bringBack();
      revision = madeTo;
      show();
    };
    const which = madeTo === revision ? "that aren't in it" : "to an earlier version of it";
    toast(`This is the file as it is saved. You had edits ${which}.`, "", { label, run });
  };
  const reset = async () => {
    const [madeTo, edited] = [revision, isEdited()];
    await load();
    show(true);
    if (edited) offer("Undo", madeTo, () => draft.undo());
    else toast("Read the file again.");
  };
  return {
    keep,
    async start() {
      await load();
      byId("privacy").hidden = true;
      byId("file").hidden = byId("save").hidden = false;
      byId("download").classList.remove("primary");
      // In turn, since each save needs the revision that the one before it made.
      let saving = Promise.resolve();
      byId("save").addEventListener("click", () => {
        saving = saving.then(save).catch(complain);
      });
      addEventListener("beforeunload", (event) => isEdited() && event.preventDefault());
      const unsaved = read("sessionStorage", key);
      offered = unsaved !== null;
      show(true);
      keep();
      if (unsaved === null) return;
      offer("Restore them", read("sessionStorage", revisionKey) ?? "", () => draft.restore(unsaved));
    },
    reset: () => reset().catch(complain),
  };
}
