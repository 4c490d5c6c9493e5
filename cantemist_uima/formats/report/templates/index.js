// Only a page of rows is in the document at a time, so the list stays quick however long it is.
const PAGE = 100;
const kinds = embedded("kinds");
const entries = embedded("entries").map(
  ([documents, chips, patient, patientPage, date, site, histology, stage, review, note, keywords]) =>
    ({ documents, chips, patient, patientPage, date, site, histology, stage, review, note, keywords }));
const table = document.querySelector("table"), body = table.tBodies[0], headings = [...table.tHead.rows[0].cells];
const areRecords = table.hasAttribute("data-records");
let matching = [];

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function chip([kind, name, count]) {
  const [meaning, tag] = kinds[kind];
  const made = element("span", { className: `chip ${kind}`, title: meaning }, name);
  if (count > 1) made.append(" ", element("small", {}, `×${count}`));
  if (tag) made.dataset.tag = tag;
  return made;
}

function coded(line) {
  const [, code, name] = line.match(/^(\S*)(.*)$/s);
  return element("p", {}, element("span", { className: "code" }, code), name);
}

const address = (page, search) => `./${page.split("/").map(encodeURIComponent).join("/")}${search}`;
const link = (name, page, search) => element("a", { href: address(page, search) }, name);
const cells = {
  patient: (entry, search) => ["name", entry.patient && link(entry.patient, entry.patientPage, search)],
  documents: (entry, search) => ["name", ...entry.documents.flatMap(([name, stem]) => [link(name, `${stem}.html`, search), " "])],
  date: entry => ["short", entry.date],
  site: entry => ["", entry.site && coded(entry.site)],
  histology: entry => ["", ...(entry.histology?.split("\n").map(coded) ?? []), entry.note && element("small", {}, entry.note)],
  stage: entry => ["", entry.stage],
  chips: entry => ["", ...entry.chips.map(chip)],
  review: entry => ["doubt", entry.review],
};

function row(entry, search) {
  return element("tr", {}, ...headings.map(({ dataset: { field }, textContent }) => {
    const [className, ...content] = cells[field](entry, search);
    const cell = element("td", { className }, ...content.filter(Boolean));
    Object.assign(cell.dataset, { field, heading: textContent });
    return cell;
  }));
}

const searchOf = query => query.toString() && `?${query}`;

function chosenQuery() {
  const values = { q: byId("filter").value, status: byId("status").value, review: byId("review").checked && "1" };
  return new URLSearchParams(Object.entries(values).filter(([, value]) => value));
}

function drawRows(count) {
  const search = searchOf(chosenQuery());
  for (const entry of matching.slice(body.rows.length, count)) body.append(row(entry, search));
  byId("more").hidden = body.rows.length === matching.length;
}

function showRows(count) {
  drawRows(count);
  history.replaceState({ rows: body.rows.length }, "", location.pathname + searchOf(chosenQuery()));
}

function list(count = PAGE) {
  matching = entries.filter(matcher(chosenQuery(), areRecords));
  table.classList.toggle("plain", areRecords && !byId("status").value);
  byId("shown").textContent = matching.length;
  byId("total").textContent = entries.length;
  byId("none").hidden = matching.length > 0;
  byId("end").hidden = true;
  body.replaceChildren();
  showRows(count);
}

// A page asks for its neighbour under the filter with ?after=PAGE or ?before=PAGE.
function neighbour(query) {
  const isForward = query.has("after"), page = query.get(isForward ? "after" : "before");
  const ofPatients = entries.some(entry => entry.patientPage === page), matches = matcher(query, areRecords);
  const pagesOf = entry => (ofPatients && entry.patientPage ? [entry.patientPage] : entry.documents.map(([, stem]) => `${stem}.html`));
  // A page may be in several entries. It has the place of its first, and matches if any does.
  const pages = [...new Set(entries.flatMap(pagesOf))], wanted = new Set(entries.filter(matches).flatMap(pagesOf));
  const at = pages.indexOf(page);
  return (isForward ? pages.slice(at + 1) : pages.slice(0, Math.max(at, 0)).reverse()).find(other => wanted.has(other));
}

function start() {
  const query = new URLSearchParams(location.search), isStep = query.has("after") || query.has("before");
  byId("filter").value = query.get("q") ?? "";
  byId("status").value = query.get("status") ?? "";
  byId("review").checked = query.has("review");
  const next = isStep && neighbour(query);
  if (next) return location.replace(address(next, searchOf(chosenQuery())));
  list(Math.max(history.state?.rows ?? 0, PAGE));
  byId("end").hidden = !isStep;
}

for (const id of ["filter", "status", "review"]) byId(id).addEventListener("input", () => list());
byId("more").addEventListener("click", () => showRows(body.rows.length + PAGE));
addEventListener("beforeprint", () => drawRows(matching.length));
addEventListener("afterprint", () => list(history.state.rows));
start();
