// Written for any browser at all: the pages need iOS 15.4, Chrome 98 or Firefox 98.
if (!("structuredClone" in window && "HTMLDialogElement" in window)) {
  document.documentElement.className += " too-old";
}
