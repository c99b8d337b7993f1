// Element builders. A string always becomes a text node, so no name can be markup.

/**
 * @typedef {Node | string | number | false | null | undefined | Child[]} Child
 * @typedef {{[name: string]: unknown, class?: string | (string | false | undefined)[], style?: Record<string, string>}} Attributes
 */

/** @param {string} id */
export const getElement = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const getInput = (id) => /** @type {HTMLInputElement} */ (getElement(id));

/** @param {Child[]} children @returns {(Node | string)[]} */
const flattenChildren = (children) =>
  children.flatMap((child) => {
    if (Array.isArray(child)) return flattenChildren(child);
    return typeof child === "number" ? String(child) : child || [];
  });

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} node
 * @param {Attributes | string} attributes A string is the class attribute.
 * @param {Child[]} children
 */
function populateElement(node, attributes, children) {
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (name === "style") Object.assign(node.style, value);
    else if (typeof value === "function") node.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (Array.isArray(value)) node.setAttribute(name, value.filter(Boolean).join(" "));
    else if (value || value === 0) node.setAttribute(name, value === true ? "" : String(value));
  }
  node.append(...flattenChildren(children));
  return node;
}

/**
 * Create an HTML element. Attributes and children that are false or empty are omitted, and `onclick` adds a listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} [attributes]
 * @param {Child[]} children
 */
export const html = (tag, attributes = {}, ...children) =>
  populateElement(document.createElement(tag), attributes, children);

/** @param {keyof SVGElementTagNameMap} tag @param {Attributes | string} attributes @param {Child[]} children */
export const svg = (tag, attributes, ...children) =>
  populateElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Child} label @param {(event: MouseEvent) => unknown} onclick @param {Attributes} [attributes] */
export const createButton = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

/** @param {string} icon The id of a symbol in page.html. */
export const createIcon = (icon) => svg("svg", { "aria-hidden": "true" }, svg("use", { href: `#icon-${icon}` }));

/** @param {string} icon @param {string} label @param {(event: MouseEvent) => unknown} onclick @param {string} [key] */
export const createIconButton = (icon, label, onclick, key) =>
  createButton(createIcon(icon), onclick, { class: "icon", title: label, "aria-label": label, "data-key": key });

/** @param {string} tone @param {Child} label */
export const createChip = (tone, label) => html("span", `chip ${tone}`, label);

/** @param {string} label @param {HTMLElement} control */
export const createField = (label, control) => html("label", "field", html("span", {}, label), control);

/** @param {[value: string | number, label: string][]} options @param {string | number} selected @param {Attributes} [attributes] */
export const createSelect = (options, selected, attributes = {}) =>
  html(
    "select",
    attributes,
    options.map(([value, label]) => new Option(label, String(value), false, value === selected)),
  );

/** @param {Attributes} [attributes] */
export const createTextInput = (attributes = {}) =>
  html("input", { type: "text", autocomplete: "off", spellcheck: "false", ...attributes });

/** @param {Element} region @param {string} key */
export function focusControl(region, key) {
  const control = region.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
  return control !== null;
}

/**
 * Replace the children of `region`, and keep the focus on the control that has the same `data-key`.
 * @param {HTMLElement} region
 * @param {Child[]} children
 */
export function replaceContent(region, ...children) {
  const key = region.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  region.replaceChildren(...flattenChildren(children));
  if (key && !focusControl(region, key)) region.focus({ preventScroll: true });
}

/** @param {number} share */
export const formatPercentage = (share) => `${share * 100}%`;
