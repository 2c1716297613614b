// The address bar follows a page's value. Each page's last address is kept for the tab, so that the
// top bar leads back to just where one was, with the model that one has now.

/** @import { Fields } from "../lib/address.js" */
/** @import { Store } from "../lib/store.js" */
import { ROOT } from "../connection.js";
import { readAddress, writeAddress } from "../lib/address.js";
import { inTab } from "../storage.js";
import { toast } from "../views/notices.js";

/** This page, from the top of the site. Draw is "". */
export const HERE = location.pathname.slice(ROOT.pathname.length);
const WITH_PICKER = ["", "evaluate", "train"];

/** @param {string} page @returns {URL} */
const lastAt = (page) => new URL(page + (inTab.recall(`place.${page}`) ?? ""), ROOT);

/** @param {URL} url */
const afterHash = (url) => new URLSearchParams(url.hash.slice(1));

/** @param {URL} to @param {URL} from @param {string} name */
function copyAfterHash(to, from, name) {
  const [fields, value] = [afterHash(to), afterHash(from).get(name)];
  if (value) fields.set(name, value);
  else fields.delete(name);
  to.hash = `${fields}`;
  return to;
}

/** An address, with the ink that was last on that page. @param {string} address From the top. */
export function withOwnInk(address) {
  const url = new URL(address, ROOT);
  const last = lastAt(url.pathname.slice(ROOT.pathname.length));
  return copyAfterHash(url.search ? url : last, last, "drawing");
}

/** @param {string} page */
function wayBackTo(page) {
  let url = lastAt(page);
  const now = lastAt(inTab.recall("latest") ?? "");
  const model = now.searchParams.get("model");
  if (!model || !WITH_PICKER.includes(page)) return url;
  if (page === "train") url.searchParams.set("model", model);
  else if (url.searchParams.get("model") !== model)
    url = withOwnInk(`${page}?${new URLSearchParams({ model })}`);
  else if (inTab.recall("latest") === "train") return url;
  return page === "train" ? url : copyAfterHash(url, now, "changes");
}

// A link that is followed before its page's scripts have arrived knows nothing of all that.
const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType("navigation")
);
if (arrival?.type === "navigate" && document.referrer.startsWith(ROOT.href) && !location.hash) {
  history.replaceState(null, "", location.search ? withOwnInk(location.href) : wayBackTo(HERE));
}

export function updateLinks() {
  for (const link of document.querySelectorAll("a")) {
    const { page, keepsInk } = link.dataset;
    if (page !== undefined) link.href = wayBackTo(page).href;
    if (keepsInk !== undefined) link.href = withOwnInk(link.href).href;
  }
}

/**
 * What the address says, with a word on any part of it that makes no sense.
 * @template {Fields} F @param {F} fields @param {string} [start] For an address that says nothing.
 */
export function valueInAddress(fields, start = "") {
  const url = new URL(location.href);
  url.search ||= start;
  const { value, damaged } = readAddress(fields, url);
  if (damaged.length)
    toast(`That link is damaged, so its ${damaged[0]} cannot be shown.`, "problem");
  return value;
}

/** @param {Store<any>} store @param {Fields} fields @param {(value: any) => void} [onLink] */
export function keepInAddress(store, fields, onLink = (value) => store.set(value)) {
  let retry = 0;

  function write() {
    const address = writeAddress(fields, store.value);
    const wanted = new URL(address, location.href).href;
    try {
      if (location.href !== wanted) history.replaceState(history.state, "", wanted);
    } catch {
      // Browsers limit how often an address may be replaced. Safari throws, and others ignore it.
    }
    clearTimeout(retry);
    if (location.href !== wanted) retry = setTimeout(write, 1000);
    inTab.remember(`place.${HERE}`, address);
    if (WITH_PICKER.includes(HERE)) inTab.remember("latest", HERE);
    updateLinks();
  }

  store.watch(Object.keys(fields), write);
  addEventListener("pageshow", write);
  addEventListener("hashchange", () => {
    const value = valueInAddress(fields);
    onLink({ ...value, model: value.model || store.value.model });
  });
}
