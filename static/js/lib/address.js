// A page's value as its address, such as ?model=digits&digit=42&neuron=1.7#drawing=…
// Whatever is long or private goes after the #, which a browser never sends to a server.

/**
 * @template T
 * @typedef {object} Field
 * @property {T} usual What it is when the address leaves it out.
 * @property {(text: string) => T | undefined} read Undefined if the text makes no sense.
 * @property {(value: any) => string} [write]
 * @property {boolean} [afterHash]
 */
/** @typedef {Record<string, Field<any>>} Fields */
/**
 * @template {Fields} F
 * @typedef {{ [Name in keyof F]: F[Name]["usual"] }} ValueOf
 */

/** @template {Fields} F @param {F} fields @param {URL} url */
export function readAddress(fields, url) {
  const hash = new URLSearchParams(url.hash.slice(1));
  /** @type {string[]} */
  const damaged = [];
  const entries = Object.entries(fields).map(([name, { usual, read, afterHash }]) => {
    const text = (afterHash ? hash : url.searchParams).get(name);
    const value = text === null ? usual : read(text);
    if (value === undefined) damaged.push(name);
    return [name, value ?? usual];
  });
  return { value: /** @type {ValueOf<F>} */ (Object.fromEntries(entries)), damaged };
}

/** @param {Fields} fields @param {Record<string, any>} value Missing fields are as usual. */
export function writeAddress(fields, value) {
  const [query, hash] = [new URLSearchParams(), new URLSearchParams()];
  for (const [name, { usual, write = String, afterHash }] of Object.entries(fields)) {
    const own = value[name] ?? usual;
    const isUsual = JSON.stringify(own) === JSON.stringify(usual);
    if (!isUsual) (afterHash ? hash : query).set(name, write(own));
  }
  return `?${query}${`${hash}` && `#${hash}`}`;
}

/** @param {string} text */
const readWhole = (text) => (/^\d{1,9}$/.test(text) ? Number(text) : undefined);

/** @template {number | null} T @param {T} usual @returns {Field<number | T>} */
export const whole = (usual, most = Infinity) => ({
  usual,
  read: (text) => ((readWhole(text) ?? NaN) <= most ? Number(text) : undefined),
});

/** @param {number} usual @returns {Field<number>} */
export const amount = (usual) => ({
  usual,
  read: (text) => (text && Number(text) >= 0 && Number(text) < 1e9 ? Number(text) : undefined),
});

/** @template {string | null} T @param {T} usual @returns {Field<string | T>} */
export const word = (usual, form = /^/) => ({
  usual,
  read: (text) => (form.test(text) ? text : undefined),
});

/** @param {boolean} usual @returns {Field<boolean>} */
export const flag = (usual) => ({
  usual,
  read: (text) => ({ yes: true, no: false })[text],
  write: (value) => (value ? "yes" : "no"),
});

/** A layer and a place in it. They count from 1 here, as they do on the page. @param {string} text */
export function readPair(text) {
  const [layer, place, ...more] = text.split(".").map(readWhole);
  return layer && place && !more.length
    ? /** @type {[number, number]} */ ([layer - 1, place - 1])
    : undefined;
}

/** @param {number[]} pair */
export const writePair = (pair) => pair.map((number) => number + 1).join(".");

/**
 * @template T
 * @param {(text: string) => T | undefined} readOne @param {(value: T) => string} writeOne
 * @returns {Field<T[]>}
 */
export const list = (readOne, writeOne = String) => ({
  usual: [],
  read(text) {
    const items = text.split("_").map(readOne);
    return items.includes(undefined) ? undefined : /** @type {T[]} */ (items);
  },
  write: (items) => items.map(writeOne).join("_"),
});
