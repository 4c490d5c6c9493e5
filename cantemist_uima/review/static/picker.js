// A code is picked by its name: an input with `data-codes` offers what the server finds for the typed words.
const listOf = input => document.getElementById(input.getAttribute("aria-controls"));
const searches = new WeakMap();

async function offer(input) {
  const typed = input.value;
  const response = await fetch(`${input.dataset.codes}?${new URLSearchParams({ q: typed })}`);
  const found = response.ok ? await response.json() : [];
  if (typed !== input.value) return;
  listOf(input).replaceChildren(...found.map(([code, name], at) => {
    const option = Object.assign(document.createElement("li"), { id: `${input.id}-${at}`, role: "option" });
    option.append(Object.assign(document.createElement("span"), { className: "code", textContent: code }), ` ${name}`);
    return option;
  }));
  highlight(input, listOf(input).firstChild);
}

function highlight(input, option) {
  for (const other of listOf(input).children) other.ariaSelected = other === option;
  input.setAttribute("aria-activedescendant", option?.id ?? "");
  input.ariaExpanded = Boolean(option);
  option?.scrollIntoView({ block: "nearest" });
}

function close(input) {
  listOf(input).replaceChildren();
  highlight(input, null);
}

function pick(input, option) {
  if (option) input.value = option.textContent;
  close(input);
  if (input.hasAttribute("data-saves")) input.form.requestSubmit();
}

document.addEventListener("input", ({ target }) => target.dataset.codes && searches.set(target, offer(target)));
document.addEventListener("focusout", ({ target }) => target.dataset?.codes && close(target));
document.addEventListener("mousedown", event => {
  const option = event.target.closest("[role=option]");
  if (!option) return;
  event.preventDefault();
  pick(document.querySelector(`[aria-controls="${option.parentElement.id}"]`), option);
});
document.addEventListener("keydown", async event => {
  const input = event.target;
  if (!input.dataset.codes) return;
  const chosen = () => listOf(input).querySelector("[aria-selected=true]");
  if (event.key === "Enter") {
    event.preventDefault();
    // A quick typist's Enter comes before the list for their last letter.
    await searches.get(input)?.catch(() => {});
    pick(input, chosen());
  } else if (chosen() && ["ArrowDown", "ArrowUp"].includes(event.key)) {
    event.preventDefault();
    highlight(input, chosen()[event.key === "ArrowDown" ? "nextSibling" : "previousSibling"] ?? chosen());
  } else if (chosen() && event.key === "Escape") {
    event.preventDefault();
    close(input);
  }
}, true);
