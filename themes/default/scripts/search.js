// Opens the search dialog, and loads the search's own code once it is wanted. Most visits never need it.
/* global all, element, recall, siteUrl */

for (const dialog of /** @type {HTMLDialogElement[]} */ (all("dialog.search"))) {
  const input = /** @type {HTMLInputElement} */ (dialog.querySelector("input"));
  /** @type {HTMLScriptElement | undefined} */
  let script;

  const load = () => {
    if (script) return;
    // The build adds the file's version to its address.
    script = element("script", { src: siteUrl("gresbook/search.js") });
    script.addEventListener("error", () => {
      script = undefined;
      all(".search-status", dialog)[0].textContent =
        "The search could not be loaded. Check your connection and type again.";
    });
    document.head.append(script);
  };

  const open = () => {
    if (!dialog.open) dialog.showModal();
    input.select();
    load();
  };

  input.addEventListener("input", () => {
    delete dialog.dataset.entered;
    load();
  });
  // A quick reader presses Enter before that code has come.
  input.addEventListener("keydown", ({ key }) => key === "Enter" && (dialog.dataset.entered = ""));
  dialog.addEventListener("click", ({ target, ctrlKey, metaKey }) => {
    const chosen = target instanceof Element && target.closest("a, button") && !ctrlKey && !metaKey;
    if (chosen || target === dialog) dialog.close();
  });
  for (const button of all(".search-button")) button.addEventListener("click", open);
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    const typing = target instanceof HTMLElement && target.matches("input, textarea, select, [contenteditable]");
    if (event.ctrlKey || event.metaKey ? key !== "k" : key !== "/" || typing) return;
    event.preventDefault();
    open();
  });

  // A result has led here, and its match is to be shown.
  if (recall("match", "sessionStorage")) load();
  input.value = new URLSearchParams(location.search).get("search") ?? "";
  if (input.value) open();
}
