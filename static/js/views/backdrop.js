// What the pad shows in place of ink: a test picture, or an uploaded one with its digits boxed.

/** @import { Upload } from "../lib/types.js" */
import { button, find, make } from "./dom.js";
import { picture } from "./paint.js";

export function clearBackdrop() {
  find("#backdrop").replaceChildren();
}

/** @param {string} base64 @param {number[]} shape */
export function showTestPicture(base64, shape) {
  find("#backdrop").replaceChildren(picture(base64, shape));
}

/** @param {Upload} upload @param {(part: number) => void} onChoose */
export function showUpload({ preview, parts }, onChoose) {
  const image = make("img", { src: preview, alt: "Your picture" });
  const frame = make("div", { class: "upload" }, image);
  image.addEventListener("load", () =>
    frame.style.setProperty("--aspect", `${image.naturalWidth / image.naturalHeight}`),
  );
  const boxes = parts.map(({ label, box: [left, top, right, bottom] }, part) => {
    const choose = () => {
      for (const box of boxes) box.setAttribute("aria-pressed", `${box === boxes[part]}`);
      onChoose(part);
    };
    const attributes = {
      "aria-label": `Look at part ${part + 1}: ${label}`,
      "aria-pressed": `${part === 0}`,
    };
    const element = button(
      attributes,
      choose,
      parts.length > 1 ? make("span", {}, label ?? "") : "",
    );
    element.style.inset = [top, 1 - right, 1 - bottom, left]
      .map((v) => `calc(${100 * v}% - 3px)`)
      .join(" ");
    return element;
  });
  frame.append(...boxes);
  find("#backdrop").replaceChildren(frame);
}
