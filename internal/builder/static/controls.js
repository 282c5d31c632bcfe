// The widgets that take input. Each control's element has its node's id.

/** @import { FormNode, WidgetMaker } from "./types.js" */
import { arrange, drawList, icon, make, setText } from "./dom.js";

/**
 * The label, hint and findings that go with a control.
 * @param {string} id
 * @param {HTMLElement} control
 * @param {HTMLElement} label
 */
function describe(id, control, label) {
  const hint = make("p", { class: "hint", id: `${id}-hint` });
  const findings = make("ul", { class: "findings", id: `${id}-findings` });
  control.id = id;
  control.setAttribute("aria-describedby", `${findings.id} ${hint.id}`);
  /** @param {FormNode} node */
  const update = (node) => {
    setText(label, node.label);
    setText(hint, node.hint);
    label.classList.toggle("optional", Boolean(node.optional));
    if (control.matches("input, textarea, select")) {
      control.ariaInvalid = String(Boolean(node.findings.some((finding) => finding.tone === "error")));
    }
  };
  return { hint, findings, update };
}

/** @type {WidgetMaker} */
function text({ id, kind, code, options }, host) {
  const input = kind === "area" ? make("textarea", { rows: "2" }) : make("input", { type: "text" });
  const label = make("label", { for: id });
  const suggestions = make("datalist", { id: `${id}-suggestions` });
  const { hint, findings, update } = describe(id, input, label);
  input.autocomplete = "off";
  input.dir = "auto";
  if (options.length > 0) input.setAttribute("list", suggestions.id);
  if (code) Object.assign(input, { spellcheck: false, autocapitalize: "off", className: "mono" });
  input.addEventListener("input", () => host.edit(id, input.value));
  input.addEventListener("blur", () => host.leave());
  return {
    root: make("div", { class: "field" }, label, input, suggestions, hint, findings),
    findings,
    update(node) {
      update(node);
      input.placeholder = node.placeholder ?? "";
      drawList(suggestions, node.options, ({ value = "" }) => make("option", { value }));
      // Go echoes the field that is being typed in, so this never moves the caret.
      if (input.value.toWellFormed() !== (node.value ?? "")) input.value = node.value ?? "";
    },
  };
}

/** @type {WidgetMaker} */
function select({ id }, host) {
  const input = make("select");
  const label = make("label", { for: id });
  const { hint, findings, update } = describe(id, input, label);
  input.addEventListener("change", () => host.edit(id, input.value));
  return {
    root: make("div", { class: "field" }, label, input, hint, findings),
    findings,
    update(node) {
      update(node);
      drawList(input, node.options, ({ value = "", label }) => make("option", { value }, label ?? value));
      input.value = node.value ?? "";
    },
  };
}

/** @type {WidgetMaker} */
function check({ id }, host) {
  const input = make("input", { type: "checkbox" });
  const label = make("label", { for: id });
  const { hint, findings, update } = describe(id, input, label);
  input.addEventListener("change", () => host.edit(id, String(input.checked)));
  return {
    root: make("div", { class: "check" }, input, make("div", { class: "field" }, label, hint, findings)),
    findings,
    update(node) {
      update(node);
      input.checked = Boolean(node.on);
    },
  };
}

/** @type {WidgetMaker} */
function radios({ id }, host) {
  const label = make("span", { class: "label", id: `${id}-label` });
  const group = make("div", { class: "switch", role: "radiogroup", "aria-labelledby": label.id });
  const { hint, findings, update } = describe(id, group, label);
  return {
    root: make("div", { class: "field" }, label, group, hint, findings),
    findings,
    update(node) {
      update(node);
      drawList(group, node.options, ({ value = "", label = "", hint = "" }) => {
        const input = make("input", { type: "radio", name: id, value });
        input.addEventListener("change", () => host.edit(id, value));
        return make("label", {}, input, make("b", {}, label), make("span", { class: "hint" }, hint));
      });
      for (const input of group.querySelectorAll("input")) input.checked = input.value === node.value;
    },
  };
}

/** @type {WidgetMaker} */
function chips({ id }, host) {
  const label = make("span", { class: "label", id: `${id}-label` });
  const [list, children] = [make("div", { class: "contents" }), make("div", { class: "contents" })];
  const group = make("div", { class: "chips", role: "group", "aria-labelledby": label.id }, list, children);
  const { hint, findings, update } = describe(id, group, label);
  /** @param {string} value */
  const chip = (value) => {
    const button = make("button", { class: "chip", type: "button", value }, icon("check"), value);
    button.addEventListener("click", () => host.edit(id, value));
    return button;
  };
  return {
    root: make("div", { class: "field" }, label, group, hint, findings),
    children,
    findings,
    update(node) {
      update(node);
      const old = new Map([...list.querySelectorAll("button")].map((button) => [button.value, button]));
      const buttons = node.options.map(({ value = "", on }) => {
        const button = old.get(value) ?? chip(value);
        old.delete(value);
        button.ariaPressed = String(Boolean(on));
        return button;
      });
      arrange(list, buttons);
    },
  };
}

/** @type {WidgetMaker} */
function entry({ id, label = "" }, host) {
  const input = make("input", { id, type: "text", "aria-label": label, placeholder: label, spellcheck: "false" });
  const button = make("button", { id: `${id}-add`, type: "button", "aria-label": `Add ${label.toLowerCase()}` }, "Add");
  Object.assign(input, { autocomplete: "off", autocapitalize: "off" });
  const add = () => {
    host.edit(id, input.value);
    input.value = "";
  };
  button.addEventListener("click", add);
  input.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && add());
  return { root: make("span", { class: "entry" }, input, button), update() {} };
}

/** @type {WidgetMaker} */
function button({ id, icon: name }, host) {
  const label = make("span");
  const root = make("button", { id, type: "button", class: "button small" }, name ? icon(name) : "", label);
  const isTool = ["up", "down", "remove", "cross"].includes(name ?? "");
  if (isTool) {
    root.classList.add("quiet", "tool");
    root.classList.toggle("danger", name === "remove");
    label.className = "visually-hidden";
  }
  root.addEventListener("click", () => host.edit(id, ""));
  return {
    root,
    update(node) {
      setText(label, node.label);
      if (isTool) root.title = node.label ?? "";
      root.ariaDisabled = node.disabled ? "true" : null; // unlike disabled, this lets it keep the focus
    },
  };
}

export const controls = { text, area: text, select, check, switch: radios, chips, entry, button };
