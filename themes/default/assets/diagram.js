// Draws each `mermaid` block with the site's own copy of Mermaid. A block that cannot be drawn stays as its source.

/** @typedef {{initialize(settings: object): void, render(id: string, source: string): Promise<{svg: string}>}} Mermaid */

{
  /**
   * Each diagram is drawn for both schemes, so that the switch and the printer find theirs ready.
   * @param {Mermaid} mermaid
   */
  const drawAll = async (mermaid) => {
    const { scheme } = document.documentElement.dataset;
    const isDark = scheme ? scheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    const { fontFamily } = getComputedStyle(document.body);
    const diagrams = [...document.querySelectorAll("code.language-mermaid, article .mermaid")].map((source) => ({
      source,
      figure: Object.assign(document.createElement("div"), { className: "diagram" }),
    }));
    for (const side of isDark ? ["dark", "light"] : ["light", "dark"]) {
      const theme = side === "dark" ? "dark" : "default";
      mermaid.initialize({ startOnLoad: false, suppressErrorRendering: true, theme, fontFamily });
      for (const [number, { source, figure }] of diagrams.entries()) {
        try {
          const { svg } = await mermaid.render(`gb-diagram-${side}-${number}`, source.textContent ?? "");
          figure.insertAdjacentHTML("beforeend", `<div class="only-${side}">${svg}</div>`);
          if (!figure.isConnected) show(figure, source);
          for (const box of figure.lastElementChild?.querySelectorAll(".node, .cluster") ?? []) keepReadable(box);
        } catch (error) {
          console.warn("A diagram cannot be drawn:", error);
        }
      }
    }
  };

  /**
   * @param {HTMLElement} figure
   * @param {Element} source
   */
  const show = (figure, source) => {
    const block = source.closest(".code") ?? source.closest("pre") ?? source;
    block.replaceWith(figure);
    // A wide diagram shrinks only while its words can be read, and then scrolls.
    const width = figure.querySelector("svg")?.viewBox.baseVal.width ?? 0;
    figure.style.setProperty("--least-width", `${width * 0.55}px`);
    if (figure.scrollWidth > figure.clientWidth) figure.tabIndex = 0;
    const title = block.querySelector("figcaption")?.textContent;
    if (title) figure.after(Object.assign(document.createElement("p"), { className: "caption", textContent: title }));
  };

  /**
   * From 0 for black to 1 for white. A colour that lets much through has none.
   * @param {string} colour as the browser has computed it
   */
  const lightness = (colour) => {
    const [red, green, blue, alpha = 1] =
      colour
        .match(/^rgba?\((.*)\)$/)?.[1]
        .split(",")
        .map(Number) ?? [];
    return alpha > 0.6 ? (0.3 * red + 0.59 * green + 0.11 * blue) / 255 : NaN;
  };

  /**
   * An author who colours a box, or its words, seldom thinks of the other scheme.
   * @param {Element} box
   */
  const keepReadable = (box) => {
    const shape = box.querySelector("rect, polygon, circle, ellipse, path");
    const ground = shape ? lightness(getComputedStyle(shape).fill) : NaN;
    for (const label of box.querySelectorAll(".nodeLabel, .nodeLabel *")) {
      if (label instanceof HTMLElement && Math.abs(lightness(getComputedStyle(label).color) - ground) < 0.35) {
        label.style.setProperty("color", ground > 0.5 ? "#000" : "#fff", "important");
      }
    }
  };

  const library = document.querySelector("[data-mermaid]")?.getAttribute("data-mermaid");
  if (library) {
    const script = Object.assign(document.createElement("script"), { src: library });
    script.addEventListener("load", () => drawAll(Reflect.get(window, "mermaid")));
    document.head.append(script);
  }
}
