// What all parts of the page use.

export const byId = (id) => document.getElementById(id);
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// Leaves equal text alone, which keeps a selection in it and spares a repaint.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function setOptions(select, names) {
  if ([...select.options].map((option) => option.value).join() === names.join()) return;
  const chosen = select.value;
  select.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
}

// Makes a task that never runs twice at once. However often it is called meanwhile, it then runs once more.
export function oneAtATime(task) {
  let last = Promise.resolve();
  let waiting = false;
  return () => {
    if (!waiting) last = last.catch(reportError).then(() => ((waiting = false), task()));
    waiting = true;
    return last;
  };
}
