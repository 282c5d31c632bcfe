// Keeps the page's elements in step with the nodes that Go describes.

/** @import { Finding, FormNode, Host, Update, Widget, WidgetMaker } from "./types.js" */
import { controls } from "./controls.js";
import { arrange, drawList, icon, make, prose } from "./dom.js";
import { groups } from "./groups.js";

/** @type {Record<string, WidgetMaker>} */
const makers = { ...controls, ...groups };
const focusable = "input, textarea, select, button";

/** @implements {Host} */
export class Form {
  /** @type {Map<string, FormNode>} */
  nodes = new Map();
  /** @type {Map<string, Widget>} */
  #widgets = new Map();
  #mounts = new Map([...document.querySelectorAll("[data-node]")].map((e) => [e.getAttribute("data-node"), e]));
  #fill;

  /** @param {Pick<Host, "edit" | "leave" | "unfold">} go passes these on to the draft, and applies its update */
  constructor(go) {
    this.edit = go.edit;
    this.leave = go.leave;
    this.#fill = go.unfold;
  }

  /** @param {string} id */
  unfold(id) {
    this.#fill(id);
    this.#redraw(id);
  }

  /** @param {Update} update */
  apply(update) {
    const focused = document.activeElement;
    const around = [];
    for (let at = focused; at; at = at.parentElement) around.push(at);
    for (const id of update.gone) {
      this.nodes.delete(id);
      this.#widgets.delete(id);
    }
    const reshaped = update.nodes.filter((node) => (this.nodes.get(node.id) ?? node).kind !== node.kind);
    for (const node of update.nodes) this.nodes.set(node.id, node);
    for (const node of reshaped) this.#widgets.get(node.id)?.root.replaceWith(this.#create(node).root);
    for (const node of update.nodes) {
      if (this.#widgets.has(node.id)) this.#redraw(node.id);
      else this.#mounts.get(node.id)?.replaceChildren(this.#create(node).root);
    }
    if (update.focus) {
      this.reveal(update.focus);
      // As after Tab, so that typing replaces what a new field was filled with.
      if (document.activeElement instanceof HTMLInputElement) document.activeElement.select();
    } else if (document.activeElement !== focused) refocus(around);
  }

  /** @param {FormNode} node */
  #create(node) {
    const widget = makers[node.kind](node, this);
    this.#widgets.set(node.id, widget);
    this.#redraw(node.id);
    return widget;
  }

  /** @param {string} id */
  #redraw(id) {
    const [node, widget] = [this.nodes.get(id), this.#widgets.get(id)];
    if (!node || !widget) return;
    /** @param {string[]} ids */
    const roots = (ids) =>
      ids.map((id) => (this.#widgets.get(id) ?? this.#create(/** @type {FormNode} */ (this.nodes.get(id)))).root);
    widget.update(node);
    if (widget.tools) arrange(widget.tools, roots(node.tools));
    if (widget.body?.hidden) return;
    if (widget.children) arrange(widget.children, roots(node.children));
    if (widget.findings) drawList(widget.findings, node.findings, (finding) => this.#finding(finding));
  }

  /** @param {Finding} finding */
  #finding({ tone, message, rule, fix, key, guess, field, place }) {
    const item = make("li", { class: `finding ${tone}` });
    if (field) {
      const link = make("button", { type: "button", class: "place" }, place ?? "");
      link.addEventListener("click", () => this.reveal(field));
      item.append(link);
    } else if (place) {
      item.append(make("span", { class: "place" }, place));
    }
    if (rule) item.append(make("span", { class: "rule" }, rule));
    item.append(make("span", { class: "message" }, ...prose(message)));
    if (fix && key) {
      const button = make("button", { type: "button", class: "button small fix" }, icon("fix"), fix);
      if (guess) button.append(make("span", { class: "muted" }, "(a guess)"));
      button.addEventListener("click", () => this.edit("findings", key));
      item.append(button);
    }
    return item;
  }

  /**
   * Opens the folds around a node, and puts the focus there.
   * @param {string} id
   */
  reveal(id) {
    const parents = new Map([...this.nodes.values()].flatMap((n) => n.children.map((child) => [child, n.id])));
    const path = [];
    for (let at = /** @type {string | undefined} */ (id); at; at = parents.get(at)) path.unshift(at);
    for (const step of path) {
      this.#widgets.get(step)?.open?.();
      this.#redraw(step);
    }
    const widget = this.#widgets.get(id);
    const control = [
      document.getElementById(id),
      widget?.children?.querySelector(focusable),
      widget?.root.querySelector(focusable),
    ];
    const target = control.find((element) => element?.matches(focusable));
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
    const shown = target ?? widget?.root;
    const { top = 0, bottom = 0 } = shown?.getBoundingClientRect() ?? {};
    if (top < innerHeight * 0.1 || bottom > innerHeight * 0.8) shown?.scrollIntoView({ block: "center" });
  }
}

/**
 * Gives the focus back to an element that was moved or, if it is gone, to the nearest control.
 * @param {Element[]} around the element and its ancestors
 */
function refocus(around) {
  for (const element of around.filter((element) => element.isConnected)) {
    const target = element.matches(`${focusable}, [tabindex]`) ? element : element.querySelector(focusable);
    if (target instanceof HTMLElement) return target.focus();
  }
}
