// A key presses the control that has it as its `data-key`. The arrows move between the rows marked `data-step`.
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

function step(by) {
  const rows = [...document.querySelectorAll("[data-step]")];
  const at = rows.indexOf(document.activeElement.closest("[data-step]"));
  const row = rows[Math.max(at + by, 0)];
  row?.querySelector("a, summary")?.focus();
}

function press(key) {
  const selector = `[data-key="${CSS.escape(key)}"]`;
  const control = document.activeElement.closest("[data-step]")?.querySelector(selector) ?? document.querySelector(selector);
  if (control?.matches("input, textarea")) control.focus();
  else control?.click();
  return control;
}

document.addEventListener("keydown", event => {
  const { key, target } = event;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Escape") {
    const opened = target.closest("details[open]");
    opened?.removeAttribute("open");
    if (opened) opened.querySelector("summary").focus();
    else if (target.matches("input, textarea")) target.blur();
  } else if (target.matches("textarea, select, input:not([type=checkbox])") || target.closest("dialog, .editor[open]")) {
    return;
  } else if (key in STEPS && !target.closest(".documents, #filters") && document.querySelector("[data-step]")) {
    event.preventDefault();
    step(STEPS[key]);
  } else if (!event.repeat && press(key.toLowerCase())) {
    // A key that is held down must not check one case after another.
    event.preventDefault();
  }
});
