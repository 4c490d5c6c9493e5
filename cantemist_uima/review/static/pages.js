// Forms update the page in place, so that the reader keeps their place in the documents and in the list.
export const byId = id => document.getElementById(id);
const isUnsaved = field => field.value !== field.defaultValue || field.checked !== field.defaultChecked;
const drafts = () => [...document.querySelectorAll(":is(.editor, .jot) :is(input, textarea)")].filter(isUnsaved);
let isSending = false, isLeaving = false, latest = null;

/** The server's answer, or null if it gives none. */
async function ask(address, request) {
  try {
    const response = await fetch(address, request);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    byId("offline").hidden = true;
    if (response.ok) return { response, page };
    // The message is enough. What was typed stays where it is.
    const notices = page.getElementById("notices");
    if (notices) byId("notices").replaceChildren(...notices.children);
    else byId("offline").hidden = false;
    byId("notices").querySelector("[tabindex]")?.focus();
  } catch (error) {
    if (error.name !== "AbortError") byId("offline").hidden = false;
  }
  return null;
}

/** Replaces each `data-part` with the one of the same id in the page at `address`. */
export async function update(address) {
  latest?.abort();
  latest = new AbortController();
  const answer = await ask(address, { signal: latest.signal });
  if (!answer) return;
  if (new URL(answer.response.url).pathname !== location.pathname) return leave(answer.response.url);
  show(answer.page);
  tidyAddress(answer.response.url);
}

function show(page) {
  const focused = document.activeElement?.id, kept = drafts();
  for (const part of page.querySelectorAll("[data-part]")) {
    const old = byId(part.id), { scrollTop } = old;
    old.replaceWith(part);
    part.scrollTop = scrollTop;
  }
  for (const { id, value } of kept.filter(({ id }) => byId(id))) {
    byId(id).value = value;
    byId(id).closest("details")?.setAttribute("open", "");
  }
  byId(focused)?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("updated"));
}

/** Neither the token nor the notice of the last decision belongs in a bookmark. */
function tidyAddress(address) {
  const url = new URL(address);
  for (const name of ["token", "done", "said"]) url.searchParams.delete(name);
  history.replaceState(null, "", url);
}

function leave(address) {
  isLeaving = true;
  location.assign(address);
}

function closeEditors() {
  for (const editor of document.querySelectorAll(".editor[open]")) {
    editor.querySelector("form").reset();
    editor.open = false;
    editor.querySelector("summary").focus();
  }
}

async function send(form, submitter) {
  const body = new FormData(form, submitter);
  // Its inputs may be named "action" or "method", so the attribute is read.
  const answer = await ask(form.getAttribute("action"), { method: "POST", body, headers: { "X-No-Redirect": "1" } });
  if (!answer) return;
  const next = new URL(answer.response.headers.get("Location"), location.href);
  form.reset();
  if (!form.matches(".jot")) closeEditors();
  if (next.pathname !== location.pathname || form.hasAttribute("data-reloads")) return leave(next);
  await update(next);
  byId(form.dataset.focus)?.focus();
}

document.addEventListener("submit", async event => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (isSending || isLeaving) return;
  const unsaved = form.hasAttribute("data-needs-saved") && drafts()[0];
  if (unsaved) {
    unsaved.setCustomValidity(form.dataset.needsSaved);
    unsaved.reportValidity();
    unsaved.addEventListener("blur", () => unsaved.setCustomValidity(""), { once: true });
    unsaved.addEventListener("keydown", () => unsaved.setCustomValidity(""), { once: true });
    return;
  }
  isSending = document.body.ariaBusy = true;
  await send(form, event.submitter);
  isSending = document.body.ariaBusy = false;
});

addEventListener("beforeunload", event => {
  if (!drafts().length) return;
  // The reader may choose to stay.
  isLeaving = false;
  event.preventDefault();
});
addEventListener("pageshow", () => { isLeaving = false; });

document.addEventListener("toggle", ({ target }) => {
  if (!target.matches(".editor")) return;
  const form = target.querySelector("form");
  if (!target.open) return form.reset();
  const first = form.querySelector("[type=text], :checked:not(option)") ?? form.querySelector("input:not([type=hidden]), select");
  target.scrollIntoView({ block: "nearest" });
  if (form.contains(document.activeElement)) return;
  first?.focus();
  if (first?.type === "text") first.select();
}, true);

document.addEventListener("click", event => {
  const { target } = event, isInPlace = !document.body.matches(".failure");
  if (target.closest("[data-print]")) print();
  if (target.closest("[data-help]")) byId("help").showModal();
  if (target.closest("[data-cancel], [data-refresh]")) closeEditors();
  if (target.closest("[data-dismiss], [data-refresh]") && isInPlace) {
    event.preventDefault();
    if (target.closest("[data-refresh]")) update(location.href);
    byId("notices").replaceChildren();
  }
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});

document.addEventListener("updated", watchProgress);
function watchProgress() {
  if (byId("progress")) setTimeout(() => update(location.href), 600);
}

tidyAddress(location.href);
watchProgress();
