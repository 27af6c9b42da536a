// The buttons on a code block: fill in, download and copy.
/* global all, announce, copyText, element, iconButton, placeholderButton */

/**
 * What the reader would type: no prompts or output.
 * @param {HTMLElement} code
 */
function typedText(code) {
  const copy = /** @type {HTMLElement} */ (code.cloneNode(true));
  for (const part of all(".prompt, .output", copy)) part.remove();
  return (copy.textContent ?? "").replace(/\n+$/, "");
}

/** @param {HTMLElement} code */
function copyButton(code) {
  return iconButton("copy", "Copy", async (button) => {
    try {
      await copyText(typedText(code));
    } catch {
      getSelection()?.selectAllChildren(code);
      return announce("The browser refused to copy. The code is selected.");
    }
    announce("Copied");
    button.classList.add("done");
    setTimeout(() => button.classList.remove("done"), 1500);
  });
}

/**
 * @param {HTMLElement} code
 * @param {string} name
 */
function downloadButton(code, name) {
  return iconButton("download", `Download ${name}`, () => {
    const href = `data:application/octet-stream,${encodeURIComponent(`${typedText(code)}\n`)}`;
    element("a", { href, download: name }).click();
  });
}

for (const code of all("article pre > code:not(.language-output)")) {
  const pre = /** @type {HTMLElement} */ (code.parentElement);
  const block = pre.parentElement?.matches(".code") ? pre.parentElement : element("div", { class: "code" });
  if (!block.isConnected) {
    pre.replaceWith(block);
    block.append(pre);
  }
  const title = block.querySelector("figcaption")?.textContent ?? "";
  const fileName = code.querySelector(".prompt") ? undefined : title.match(/^(?:\S*\/)?([\w.-]+\.\w+)$/)?.[1];
  const copy = !code.matches(".no-copy") && copyButton(code);
  const offered = [placeholderButton(code, block), fileName && downloadButton(code, fileName), copy];
  const buttons = offered.filter((button) => button instanceof HTMLElement);
  block.style.setProperty("--buttons", String(buttons.length));
  pre.after(element("div", { class: "code-buttons" }, ...buttons));
}
