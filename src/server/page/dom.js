// Builds elements. Strings become text nodes and nothing else, so users' text stays text.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens for the event named by its key.
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name, value);
    } else if (value !== false && value !== undefined) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  element.append(...present(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Gives an element these children. Those that look the same stay, and so keep the focus.
 * @param {Element} element
 * @param {Child[]} children
 */
export function update(element, ...children) {
  const wanted = present(children).map((it) => (typeof it === "string" ? new Text(it) : it));
  wanted.forEach((node, index) => {
    const old = element.childNodes[index];
    if (!old) element.append(node);
    else if (!old.isEqualNode(node)) old.replaceWith(node);
  });
  while (element.childNodes.length > wanted.length) element.lastChild?.remove();
}

/**
 * @param {string} label
 * @param {() => void} click
 * @param {Attributes} attributes
 */
export function button(label, click, attributes = {}) {
  return html("button", { type: "button", click, ...attributes }, label);
}

/**
 * @param {string} label
 * @param {Child[]} controls
 */
export function field(label, ...controls) {
  return html("label", { class: "field" }, html("span", {}, label), ...controls);
}

/**
 * @param {string} label
 * @param {Attributes} attributes
 */
export function checkbox(label, attributes) {
  const box = html("input", { type: "checkbox", ...attributes });
  return html("label", { class: "check" }, box, label);
}

/**
 * @param {[value: string | number, label: string][]} choices
 * @param {string | number} [chosen]
 */
export function options(choices, chosen) {
  return choices.map(([value, label]) =>
    html("option", { value, selected: String(value) === String(chosen) }, label),
  );
}

/**
 * @param {string} title
 * @param {string} name The card's class.
 * @param {Child[]} children
 */
export function card(title, name, ...children) {
  return html("section", { class: `card ${name}` }, html("h2", {}, title), ...children);
}

/**
 * Puts small controls beside a card's title.
 * @param {HTMLElement} element
 * @param {Child[]} tools
 */
export function withTools(element, ...tools) {
  const bar = html("div", { class: "bar" }, element.firstChild, ...tools);
  element.prepend(bar);
  return element;
}

/**
 * @param {string[]} headings
 * @param {HTMLElement} body
 */
export function table(headings, body) {
  const cells = headings.map((heading) => html("th", { scope: "col" }, heading));
  return html("table", {}, html("thead", {}, html("tr", {}, ...cells)), body);
}

/**
 * Shows a modal dialog, which is removed once it closes.
 * @param {string} title
 * @param {Child[]} children
 */
export function dialog(title, ...children) {
  const attributes = { "aria-label": title, close: () => element.remove() };
  const element = html("dialog", attributes, html("h2", {}, title), ...children);
  document.body.append(element);
  element.showModal();
  return element;
}

/**
 * Shows a message for a few seconds.
 * @param {string} text
 */
export function toast(text) {
  document.querySelector(".toast")?.remove();
  const element = html("p", { class: "toast", role: "alert" }, text);
  document.body.append(element);
  setTimeout(() => element.remove(), 4000);
}
