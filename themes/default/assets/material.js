// A site's own styles for Material for MkDocs know the scheme by attributes of <body>. This keeps them, from the first paint.

{
  const root = document.documentElement;
  const { light = "", dark = "", startsIn = "" } = document.currentScript?.dataset ?? {};
  const system = matchMedia("(prefers-color-scheme: dark)");
  const show = () => {
    const isDark = root.dataset.scheme ? root.dataset.scheme === "dark" : system.matches;
    const [mdColorScheme, mdColorPrimary] = (isDark && !matchMedia("print").matches ? dark : light).split(" ");
    if (document.body) Object.assign(document.body.dataset, { mdColorScheme, mdColorPrimary });
  };

  root.dataset.startsIn = startsIn;
  root.dataset.scheme ||= startsIn;
  new MutationObserver(show).observe(root, { childList: true, attributeFilter: ["data-scheme"] });
  for (const medium of [system, matchMedia("print")]) medium.addEventListener("change", show);
}
