// The light and dark switch. The layout applies a stored choice before the first paint.
/* global all, onReturn, recall, remember */

for (const button of all(".scheme-switch")) {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (dataset.scheme ? dataset.scheme === "dark" : system.matches);
  const show = () => button.setAttribute("aria-pressed", String(isDark()));

  button.addEventListener("click", () => {
    const dark = !isDark();
    // Choosing what the system has means following the system again, unless the site starts in a scheme of its own.
    dataset.scheme = dark === system.matches && !dataset.startsIn ? "" : dark ? "dark" : "light";
    remember("scheme", dataset.scheme);
    show();
  });
  system.addEventListener("change", show);
  onReturn(() => {
    dataset.scheme = recall("scheme") || (dataset.startsIn ?? "");
    show();
  });
  show();
}
