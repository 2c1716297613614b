// node tools/browser-floor.js [FILE...]: refuses whatever the oldest browsers lack, by MDN's data.
// It goes by names, so it passes a method that any old enough interface also has.

import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const { api, css, javascript } = require("@mdn/browser-compat-data");
const { oldestBrowsers, harmlessWithout } = require("../package.json");

const number = (version) =>
  `${version}`
    .replace("≤", "")
    .split(".")
    .reduce((sum, part, i) => sum + part / 100 ** i, 0);

function isOldEnough(feature) {
  return Object.entries(oldestBrowsers).every(([browser, oldest]) =>
    [feature.__compat?.support[browser] ?? []]
      .flat()
      .some(
        ({ version_added: added, flags, prefix, alternative_name: other }) =>
          added && !flags && !prefix && !other && number(added) <= number(oldest),
      ),
  );
}

const children = (node) => Object.entries(node).filter(([name]) => name !== "__compat");

/** The names of which no feature is old enough. */
function tooNew(features) {
  const old = new Set(features.filter(([, each]) => isOldEnough(each)).map(([name]) => name));
  return new Set(features.map(([name]) => name).filter((name) => !old.has(name)));
}

const interfaces = [...children(api), ...children(javascript.builtins)];
const members = interfaces
  .flatMap(([, each]) => children(each))
  .map(([name, member]) => [name.replace("_static", ""), member]);
const statics = interfaces.flatMap(([owner, each]) =>
  children(each).map(([name, member]) => [`${owner}.${name.replace("_static", "")}`, member]),
);
const cssFunctions = children(css.types).flatMap((type) => [type, ...children(type[1])]);
// MDN lists the units of the small, large and dynamic viewports by family.
const units = children(css.types.length).flatMap(([name, unit]) => {
  const family = /viewport_percentage_units_(\w)/.exec(name)?.[1];
  const names = family
    ? ["h", "w", "i", "b", "min", "max"].map((end) => `${family}v${end}`)
    : [name];
  const all = name === "container_query_length_units" ? ["cqw", "cqh", "cqi", "cqmin"] : names;
  return all.map((each) => [each, unit]);
});

const RULES = {
  js: [
    [/\.(\w+)(?:\?\.)?\(/g, tooNew(members)],
    [/\b([A-Z]\w+\.\w+)/g, tooNew(statics)],
    [/(?:new |instanceof |[ (])(\w+)[.(]/g, tooNew(interfaces)],
    [/(\(\?<[=!]|\bstatic \{)/g, new Set(["(?<=", "(?<!", "static {"])],
  ],
  css: [
    [/^\s*([a-z][a-z-]*):\s/gm, tooNew(children(css.properties))],
    [/\S::?([a-z][a-z-]*)/g, tooNew(children(css.selectors))],
    [/\s:([a-z-]+)/g, tooNew(children(css.selectors))],
    [/([a-z-]+)\(/g, tooNew(cssFunctions)],
    [/\d([a-z]+)\b/g, tooNew(units)],
    [/@([a-z-]+)/g, tooNew(children(css["at-rules"]))],
    [/(&|" \/ "|width [<>])/g, new Set(["&", '" / "', "width <", "width >"])],
  ],
};

const given = process.argv.slice(2);
const all = () => readdirSync("static", { recursive: true }).map((name) => `static/${name}`);
for (const file of given.length ? given : all()) {
  const rules = RULES[file.split(".").pop()] ?? [];
  const text = rules.length ? readFileSync(file, "utf8").replace(/\/\*[\s\S]*?\*\//g, "") : "";
  for (const [pattern, names] of rules) {
    for (const [, name] of text.matchAll(pattern)) {
      if (!names.has(name) || name in harmlessWithout) continue;
      console.error(`${file}: ${name} is newer than the oldest browsers in package.json`);
      process.exitCode = 1;
    }
  }
}
