// A form with data-live loads its page as it changes, and swaps in the elements that have data-region.

/** @type {XMLHttpRequest | undefined} */
let loading;
let timer = 0;
let shown = location.search;

/** @param {HTMLFormElement} form */
function addressOf(form) {
  const query = new URLSearchParams();
  for (const [name, value] of new FormData(form)) if (typeof value === "string" && value) query.append(name, value);
  return form.action + (query.size ? `?${query}` : "");
}

/** @param {Document} next */
function swap(next) {
  const focused = document.activeElement;
  for (const region of document.querySelectorAll("[data-region]")) {
    const fresh = next.getElementById(region.id);
    if (!fresh) return false;
    for (const details of [fresh, ...fresh.querySelectorAll("details[id]")]) {
      const old = document.getElementById(details.id);
      if (old instanceof HTMLDetailsElement) details.toggleAttribute("open", old.open);
    }
    region.replaceWith(fresh);
  }
  if (focused && !focused.isConnected) document.getElementById(focused.id)?.focus();
  const announcer = document.getElementById("announcer");
  if (announcer) announcer.textContent = document.querySelector("[data-announce]")?.textContent ?? "";
  return true;
}

/**
 * @param {HTMLFormElement} form
 * @param {"pushState" | "replaceState"} record how the address enters the history
 */
function load(form, record) {
  clearTimeout(timer);
  loading?.abort();
  const address = addressOf(form);
  // Unlike fetch, this parses the page itself, so no string is ever turned into HTML here.
  const request = new XMLHttpRequest();
  request.open("GET", address);
  request.responseType = "document";
  request.setRequestHeader("Accept", "text/html");
  request.onload = () => {
    // An error, or the sign-in page, has no such regions, and is shown whole.
    if (!request.response || !swap(request.response)) location.assign(address);
    else if (address !== location.href) history[record](null, "", address);
    shown = location.search;
  };
  request.onerror = () => location.assign(address);
  request.send();
  loading = request;
}

for (const form of document.forms) {
  if (!("live" in form.dataset)) continue;
  /** @param {Event} event */
  const isTyping = ({ target }) => target instanceof HTMLInputElement && target.type === "search";
  form.addEventListener("input", (event) => {
    if (!isTyping(event)) return;
    clearTimeout(timer);
    timer = window.setTimeout(() => load(form, "replaceState"), 60);
  });
  form.addEventListener("change", (event) => isTyping(event) || load(form, "pushState"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    load(form, "pushState");
  });
}

// Going back changes only the address. A jump within the page comes here too, with the same query.
addEventListener("popstate", () => location.search === shown || location.reload());
