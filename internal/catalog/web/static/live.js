// A form with data-live loads its page as it changes, and swaps in the elements that have data-region.
// Typing leaves alone those with data-region="steady".

/** @type {XMLHttpRequest | undefined} */
let loading;
let wasTyping = false;
let timer = 0;
let shown = location.search;

/** @param {HTMLFormElement} form */
function addressOf(form) {
  const query = new URLSearchParams();
  for (const [name, value] of new FormData(form)) if (typeof value === "string" && value) query.append(name, value);
  return form.action + (query.size ? `?${query}` : "");
}

/**
 * @param {Document} next
 * @param {boolean} typing
 */
function swap(next, typing) {
  const focused = document.activeElement;
  for (const region of document.querySelectorAll(typing ? '[data-region=""]' : "[data-region]")) {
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
 * @param {boolean} typing
 */
function load(form, typing) {
  clearTimeout(timer);
  typing &&= !loading || loading.readyState === XMLHttpRequest.DONE || wasTyping; // or a new filter would go unshown
  wasTyping = typing;
  loading?.abort();
  const address = addressOf(form);
  // Unlike fetch, this parses the page itself, so no string is ever turned into HTML here.
  const request = new XMLHttpRequest();
  request.open("GET", address);
  request.responseType = "document";
  request.setRequestHeader("Accept", "text/html");
  if (typing) request.setRequestHeader("Agentcard-Typing", "1");
  request.onload = () => {
    // An error, or the sign-in page, has no such regions, and is shown whole.
    if (!request.response || !swap(request.response, typing)) location.assign(address);
    else if (address !== location.href) history[typing ? "replaceState" : "pushState"](null, "", address);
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
    timer = window.setTimeout(() => load(form, true), 60);
  });
  form.addEventListener("change", (event) => isTyping(event) || load(form, false));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    load(form, false);
  });
}

// Going back changes only the address. A jump within the page comes here too, with the same query.
addEventListener("popstate", () => location.search === shown || location.reload());
