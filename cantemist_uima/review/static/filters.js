// The worklist follows its filters as they change. A filter's values are counted only while it is open.
import { byId, update } from "./pages.js";

const form = byId("filters");
// An empty box is no filter, but the ticked value "" asks for the cases that have no value.
const isGiven = ([name, value]) => value || !/^q$|\.(from|to)$/.test(name);
const query = () => new URLSearchParams([...new FormData(form)].filter(isGiven));
const counting = new WeakMap();
let typing;

async function count(facet) {
  const asked = String(query());
  if (counting.get(facet) === asked) return;
  counting.set(facet, asked);
  const response = await fetch(`/filters/${facet.dataset.column}?${asked}`), html = await response.text();
  if (!response.ok || asked !== String(query())) return;
  const values = facet.querySelector(".values"), focused = document.activeElement.id, { scrollTop } = values;
  values.replaceChildren(...new DOMParser().parseFromString(html, "text/html").body.childNodes);
  values.scrollTop = scrollTop;
  byId(focused)?.focus({ preventScroll: true });
}

function apply(event) {
  if (event.target.form !== form && event.target !== form) return;
  event.preventDefault();
  clearTimeout(typing);
  typing = setTimeout(() => update(`/?${query()}`), event.target.matches("[type=checkbox], form") ? 0 : 300);
}

if (form) {
  if (matchMedia("(max-width: 60rem)").matches) form.closest("details").open = false;
  document.addEventListener("input", apply);
  form.addEventListener("submit", apply);
  form.addEventListener("toggle", ({ target }) => target.open && target.dataset.column && count(target), true);
  document.addEventListener("updated", () => form.querySelectorAll("[data-column][open]").forEach(count));
}
