// Finding and making elements. Text only ever goes in as text, never as markup.

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector @param {new () => T} [type] @param {ParentNode} [root]
 * @returns {T}
 */
export function find(selector, type, root = document) {
  const element = root.querySelector(selector);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`The page has no ${selector}.`);
  return /** @type {T} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children
 */
export function make(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children
 */
export function makeSvg(tag, attributes = {}, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} T
 * @param {T} element @param {Record<string, string | number>} attributes @param {(Node | string)[]} children
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** @param {Record<string, string>} attributes @param {() => void} onClick @param {(Node | string)[]} children */
export function button(attributes, onClick, ...children) {
  const element = make("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/** @param {string} selector @param {() => void} action */
export function onClick(selector, action) {
  find(selector).addEventListener("click", action);
}

/** Leaves unchanged text alone, which saves a layout. @param {Element | string} target @param {string} text */
export function setText(target, text) {
  const element = typeof target === "string" ? find(target) : target;
  if (element.textContent === text) return;
  const [first, second] = element.childNodes;
  // A text node that is kept costs less to lay out than a new one.
  if (text && first instanceof Text && !second) first.data = text;
  else element.textContent = text;
}

/**
 * Lays an element over a square of its parent's cells.
 * @param {HTMLElement} frame @param {number[]} square Top, left and side. @param {number} cells Across the parent.
 */
export function frameSquare(frame, square, cells) {
  const [top, left, side] = square.map((v) => `${(100 * v) / cells}%`);
  Object.assign(frame.style, { top, left, width: side, height: side });
}

/**
 * A row of buttons of which one is chosen.
 * @param {HTMLElement} root @param {string[]} names @param {(index: number) => void} onChoose
 * @returns {(chosen: number | null) => HTMLButtonElement[]} Marks that one.
 */
export function chips(root, names, onChoose) {
  const buttons = names.map((name, index) =>
    button({ class: "chip" }, () => onChoose(index), name),
  );
  root.replaceChildren(...buttons);
  return (chosen) => {
    for (const [i, each] of buttons.entries()) each.setAttribute("aria-pressed", `${i === chosen}`);
    return buttons;
  };
}

/** Names and figures, one pair to a line. @param {string} selector @param {string[][]} lines */
export function setLines(selector, lines) {
  const list = find(selector);
  if (list.children.length !== lines.length) {
    list.replaceChildren(...lines.map(() => make("div", {}, make("dt"), make("dd"))));
  }
  for (const [i, text] of lines.flat().entries())
    setText(list.children[i >> 1].children[i & 1], text);
}

/** @param {string} selector @param {boolean} isShown */
export function reveal(selector, isShown) {
  const element = find(selector);
  if (element.hidden === isShown) element.hidden = !isShown;
}

/** @param {Blob} content @param {string} name */
export function download(content, name) {
  make("a", { href: URL.createObjectURL(content), download: name }).click();
}
