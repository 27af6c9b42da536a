// Tabs. Choosing one chooses every tab of that name, on this page and on the next.
/* global all, element, onReturn, recall, remember, reveal */

{
  /** @typedef {{ name: string, button: HTMLElement, panel: HTMLElement }} Tab */

  const REMEMBERED = 30;
  /** Names that the reader chose, latest first. */
  const preferred = () => recall("tabs").split("\n").filter(Boolean);

  /** @param {Tab[]} set */
  const favourite = (set) =>
    preferred()
      .flatMap((name) => set.filter((tab) => tab.name === name))
      .at(0);

  /**
   * @param {Tab[]} set
   * @param {Tab} chosen
   */
  const select = (set, chosen) => {
    for (const tab of set) {
      tab.button.setAttribute("aria-selected", String(tab === chosen));
      tab.button.tabIndex = tab === chosen ? 0 : -1;
      tab.panel.classList.toggle("inactive", tab !== chosen);
    }
  };

  /**
   * @param {Tab[]} set
   * @param {Tab} chosen
   */
  const choose = (set, chosen) => {
    const before = chosen.button.getBoundingClientRect().top;
    for (const other of sets) {
      const namesake = other === set ? chosen : other.find((tab) => tab.name === chosen.name);
      if (namesake) select(other, namesake);
    }
    // Tabs further up may have changed height.
    scrollBy(0, chosen.button.getBoundingClientRect().top - before);
    remember("tabs", [...new Set([chosen.name, ...preferred()])].slice(0, REMEMBERED).join("\n"));
  };

  const sets = all(".tabs").map((container, setNumber) => {
    const set = all(":scope > .tab", container).map((panel, number) => {
      const title = panel.firstElementChild?.textContent?.trim() ?? "";
      const id = `gb-tab-${setNumber}-${number}`;
      panel.id ||= `${id}-panel`;
      panel.setAttribute("role", "tabpanel");
      panel.setAttribute("aria-labelledby", id);
      const button = element("button", { type: "button", role: "tab", id, "aria-controls": panel.id }, title);
      button.prepend(...all(":scope > .tab-title .twemoji", panel).flatMap((icon) => [icon.cloneNode(true), " "]));
      return { name: title.toLowerCase(), button, panel };
    });
    container.prepend(element("div", { role: "tablist" }, ...set.map((tab) => tab.button)));

    for (const [number, tab] of set.entries()) {
      tab.panel.addEventListener("gresbook:reveal", () => select(set, tab));
      tab.button.addEventListener("click", () => choose(set, tab));
      tab.button.addEventListener("keydown", (event) => {
        const to = { ArrowLeft: number - 1, ArrowRight: (number + 1) % set.length, Home: 0, End: -1 }[event.key];
        const next = to === undefined || event.altKey ? undefined : set.at(to);
        if (!next) return;
        event.preventDefault();
        choose(set, next);
        next.button.focus();
      });
    }
    select(set, favourite(set) ?? set.find((tab) => tab.panel.matches(".selected")) ?? set[0]);
    return set;
  });

  onReturn(() => {
    for (const set of sets) {
      const chosen = favourite(set);
      if (chosen) select(set, chosen);
    }
  });

  // A link may lead into a tab or a folding block that is shut.
  const revealTarget = () => {
    const [target] = all(":target");
    if (!target) return;
    const wasHidden = !target.checkVisibility();
    reveal(target);
    if (wasHidden) target.scrollIntoView();
  };
  addEventListener("hashchange", revealTarget);
  addEventListener("load", revealTarget);
}
