export const byId = (id) => document.getElementById(id);

/** Strings among the children become text nodes: no markup is ever parsed. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const muted = (text) => element("span", { className: "muted" }, text);

export const removeButton = (name, onclick) =>
  element("button", { type: "button", className: "remove", ariaLabel: `Remove ${name}`, onclick }, "×");

/** Tells a screen reader. */
export function announce(text) {
  byId("announcer").textContent = text;
}

export function showProblem(text) {
  byId("problem").textContent = text;
}

/** A listener whose failure is shown to the user. */
export const reporting = (action, show = showProblem) => async (...given) => {
  try {
    await action(...given);
  } catch (error) {
    if (error.name !== "AbortError") show(error.message);
  }
};
