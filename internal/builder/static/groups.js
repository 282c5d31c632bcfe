// The widgets that hold others, or only show something.

/** @import { WidgetMaker } from "./types.js" */
import { copyButton } from "./clipboard.js";
import { drawList, icon, make, prose, setText } from "./dom.js";

/** @type {WidgetMaker} */
function group({ id, kind }) {
  const label = make(kind === "section" ? "h2" : "h3", { id: `${id}-label` });
  const [summary, hint] = [make("span", { class: "summary" }), make("p", { class: "hint" })];
  const [tools, children] = [make("div", { class: "tools" }), make("div", { class: "children" })];
  const findings = make("ul", { class: "findings" });
  const head = make("div", { class: "head" }, label, summary, hint);
  const root = make(kind === "section" ? "section" : "div", { id, class: `group is-${kind}` });
  root.append(head, tools, findings, children);
  return {
    root,
    tools,
    children,
    findings,
    update(node) {
      setText(label, node.label);
      setText(summary, node.value);
      setText(hint, node.hint);
      head.hidden = !node.label;
      if (node.label) {
        root.role = kind === "section" ? null : "group";
        root.setAttribute("aria-labelledby", label.id);
      }
    },
  };
}

/** @type {WidgetMaker} */
function fold({ id, on, icon: variant = "plain" }, host) {
  const [label, summary] = [make("span", { class: "title" }), make("span", { class: "summary" })];
  const badge = make("span");
  const toggle = make("button", { id, type: "button", "aria-controls": `${id}-body` });
  toggle.append(icon("chevron"), label, summary, badge);
  const [hint, findings] = [make("p", { class: "hint" }), make("ul", { class: "findings" })];
  const [tools, children] = [make("div", { class: "tools" }), make("div", { class: "children" })];
  const body = make("div", { class: "body", id: `${id}-body`, role: "group", "aria-labelledby": id });
  body.append(hint, findings, children);
  /** @param {boolean} open */
  const show = (open) => {
    body.hidden = !open;
    toggle.ariaExpanded = String(open);
  };
  show(Boolean(on));
  toggle.addEventListener("click", () => {
    show(Boolean(body.hidden));
    if (!body.hidden) host.unfold(id);
  });
  return {
    root: make("div", { class: `fold is-${variant}` }, make("div", { class: "bar" }, toggle, tools), body),
    tools,
    children,
    findings,
    body,
    open: () => show(true),
    update(node) {
      setText(label, node.label);
      setText(summary, node.value);
      setText(hint, node.hint);
      setText(badge, node.count ? `${node.count} ${node.count === 1 ? "finding" : "findings"}` : "");
      summary.classList.toggle("mono", Boolean(node.code));
      badge.className = `badge ${node.tone ?? ""}`;
    },
  };
}

/** @type {WidgetMaker} */
function note({ id }) {
  const [text, children] = [make("p"), make("div", { class: "contents" })];
  const root = make("div", { id }, text, children);
  return {
    root,
    children,
    update(node) {
      root.className = `notice note ${node.tone ?? ""}`;
      text.replaceChildren(...prose(node.value ?? ""));
    },
  };
}

/** @type {WidgetMaker} */
function facts({ id }) {
  const root = make("dl", { id, class: "facts small" });
  return {
    root,
    update({ options }) {
      root.replaceChildren(
        ...options.flatMap(({ label = "", value = "" }) => [make("dt", {}, label), make("dd", {}, value)]),
      );
    },
  };
}

/** @type {WidgetMaker} */
function copy({ id, label = "" }) {
  const text = make("pre", { id, class: "code" });
  return {
    root: make("div", { class: "snippet" }, make("p", {}, label), text, copyButton(text, label)),
    update: (node) => setText(text, node.value),
  };
}

/** @type {WidgetMaker} */
function grade({ id }) {
  const [letter, label, hint] = [make("span", { class: "grade" }), make("b"), make("span", { class: "hint" })];
  return {
    root: make("div", { id, class: "score" }, letter, label, hint),
    update(node) {
      letter.dataset.grade = node.value;
      setText(letter, node.value);
      setText(label, node.label);
      setText(hint, node.hint);
    },
  };
}

/** @type {WidgetMaker} */
function clients({ id, label = "" }) {
  const list = make("span", { class: "contents" });
  return {
    root: make("div", { id, class: "clients" }, make("span", { class: "hint" }, label), list),
    update({ options }) {
      drawList(list, options, ({ value = "", label = "", hint = "", tone = "", on }) => {
        const badge = make("span", { class: `badge ${tone}`, "data-client": value, title: `${value} ${hint}` });
        badge.append(icon(on ? "check" : "cross"), label, make("span", { class: "visually-hidden" }, ` ${hint}`));
        return badge;
      });
    },
  };
}

/** @type {WidgetMaker} */
function count({ id }) {
  const root = make("span", { id });
  return {
    root,
    update(node) {
      root.className = `badge ${node.tone ?? ""}`;
      setText(root, node.count ? String(node.count) : "");
    },
  };
}

const plain = { stack: group, columns: group, row: group, section: group, item: group };

export const groups = { ...plain, fold, note, facts, copy, grade, clients, count };
