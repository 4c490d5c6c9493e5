// Shows a mark's details, and lights up the words that a value was read from.
const details = document.getElementById("details");

function showDetails(event) {
  const part = (name, textContent) => Object.assign(document.createElement(name), { textContent });
  const described = [];
  for (let mark = event.target.closest("mark"); mark; mark = mark.parentElement.closest("mark")) {
    if (!mark.dataset.info) continue;
    described.push(part("b", mark.textContent), ...mark.dataset.info.split("\n").map(detail => part("span", detail)));
  }
  if (described.length || event.type === "focusin") details.replaceChildren(...described);
}

// Words that cross another mark are in several pieces, and only the first can have the id.
function lightUp(id) {
  for (const mark of document.querySelectorAll("mark.lit")) mark.classList.remove("lit");
  const pieces = document.querySelectorAll(`mark[data-at="${CSS.escape(id)}"]`);
  for (const mark of pieces) mark.classList.add("lit");
  return pieces[0];
}

// Beside the documents, the record keeps the focus. Above them, the link is followed, so that Back returns to it.
function showWords(event) {
  const link = event.target.closest(".field a[href^='#']");
  const words = link && lightUp(link.hash.slice(1));
  if (!words || !matchMedia("(min-width: 60.01rem)").matches) return;
  event.preventDefault();
  words.scrollIntoView({ block: "nearest" });
}

document.addEventListener("mouseover", showDetails);
document.addEventListener("focusin", showDetails);
document.addEventListener("focusin", showWords);
document.addEventListener("click", showWords);
document.addEventListener("keydown", event => event.key === "Escape" && details.replaceChildren());
lightUp(location.hash.slice(1));
