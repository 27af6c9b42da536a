// Placeholders such as <account>, which the reader fills in once for every example.
/* global all, element, iconButton, onReturn, recall, remember */
/* exported placeholderButton */

/**
 * Marks a block's placeholders, and gives the button that opens their form.
 * @param {HTMLElement} code
 * @param {HTMLElement} block
 */
function placeholderButton(code, block) {
  markListedPlaces(code);
  markWordsOfReader(code);
  const marks = all(".placeholder", code);
  if (marks.length === 0) return undefined;

  const firstOfEach = marks.filter((mark) => mark === marks.find((first) => first.dataset.name === mark.dataset.name));
  const form = element("div", { class: "fill-in", hidden: "" }, ...firstOfEach.map(placeholderField));
  block.append(form);
  const show = (/** @type {boolean} */ open, name = marks[0].dataset.name) => {
    form.hidden = !open;
    button.setAttribute("aria-expanded", String(open));
    if (open)
      all("input", form)
        .find((input) => input.dataset.name === name)
        ?.focus();
  };
  const button = iconButton("edit", "Fill in your own values", () => show(Boolean(form.hidden)));
  for (const mark of marks) mark.addEventListener("click", () => show(true, mark.dataset.name));
  show(false);
  return button;
}

/** The words that `book.toml` names as placeholders. */
function listedPlaceholders() {
  return document.documentElement.dataset.placeholders?.split(" ") ?? [];
}

/**
 * `<ACCOUNT>`, `<your-account>` and `my_account` all stand for the account.
 * @param {string} text
 */
function placeholderName(text) {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()
    .replace(/^(your|my) /, "");
}

/**
 * Only what describes the reader outlives the page: `<file>` differs on the next, and a secret must not be stored.
 * @param {string} name
 */
function isPersonal(name) {
  const personal =
    /^(account|project|allocation|group|user|login|e?mail|e mail)( ?(name|id|code|number|address))?(:|$)/;
  return personal.test(name) || listedPlaceholders().map(placeholderName).includes(name);
}

/**
 * The text node and the offset in it of one character of a block, or of the place just after it.
 * @param {HTMLElement} code
 * @param {number} index
 * @param {0 | 1} after
 * @returns {[Node, number]}
 */
function codePoint(code, index, after) {
  const walker = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node instanceof Text; node = walker.nextNode()) {
    if (index < node.length) return [node, index + after];
    index -= node.length;
  }
  return [code, code.childNodes.length];
}

/**
 * The places that the build has found. One of them may be for the reader's account on the example's cluster.
 * @param {HTMLElement} code
 */
function markListedPlaces(code) {
  const { placeholders, accountAt, accountLead, cluster } = code.dataset;
  const places = placeholders?.split(" ").map((found) => found.split(",")) ?? [];
  const marks = [];
  // From the last, since a mark is empty until it is filled.
  for (const [start, end, name] of places.reverse()) {
    const range = new Range();
    range.setStart(...codePoint(code, Number(start), 0));
    if (start === end)
      range.setStartBefore(range.startContainer.parentElement?.closest(".line, .d") ?? range.startContainer);
    else range.setEnd(...codePoint(code, Number(end) - 1, 1));
    if (range.startContainer.parentElement?.closest(".c, .prompt, .output")) continue;
    const mark = placeholderMark(range.extractContents().textContent ?? "", name);
    if (start === accountAt) mark.dataset.key = `account:${cluster}`;
    if (start === end) mark.dataset.lead = accountLead;
    range.insertNode(mark);
    marks.push(mark);
  }
  marks.forEach(fillPlaceholder);
}

/**
 * The book's own words, and a personal value between angle brackets, in code of any kind.
 * @param {HTMLElement} code
 */
function markWordsOfReader(code) {
  const listed = listedPlaceholders().map((word) => `|(?<![\\w-])${word.replace(/\W/g, "\\$&")}(?![\\w-])`);
  // In markup, `<project>` is an element.
  const isMarkup = /<\/\w/.test(code.textContent ?? "");
  const pattern = new RegExp(`(${isMarkup ? "(?!)" : "(?<!\\w)<[\\w -]+>"}${listed.join("")})`);
  const marked = (/** @type {string} */ text, /** @type {number} */ at) =>
    at % 2 && isPersonal(placeholderName(text)) ? fillPlaceholder(placeholderMark(text)) : text;
  for (const parent of [
    code,
    ...all("span:not(.c, .prompt, .output, .output *, .placeholder, .placeholder *)", code),
  ]) {
    for (const node of [...parent.childNodes].filter((child) => child instanceof Text)) {
      const pieces = node.data.split(pattern);
      if (pieces.length > 1) node.replaceWith(...pieces.map(marked));
    }
  }
}

/**
 * @param {string} text
 * @param {string} meaning
 */
function placeholderMark(text, meaning = text) {
  return element("span", { class: "placeholder", "data-name": placeholderName(meaning), "data-text": text });
}

/**
 * What a mark's value is kept under, the closest first: in `--account=<project>` it is both the account and the project.
 * A line that the author did not write takes only the account that was given for its own cluster.
 * @param {HTMLElement} mark or its field
 */
function placeholderKeys({ dataset: { key = "", name = "", text = "", lead } }) {
  const written = [placeholderName(text)].filter(isPersonal);
  return lead ? [key] : [...(key ? [key] : []), name, ...written];
}

/**
 * @param {HTMLElement} mark or its field
 * @param {string} value
 */
function showPlaceholder(mark, value) {
  const { text = "", lead } = mark.dataset;
  if (mark instanceof HTMLInputElement) mark.value = value;
  else mark.textContent = value && lead ? `${lead}${value}\n` : value || text;
  mark.classList.toggle("filled", value !== "");
  return mark;
}

/** @param {HTMLElement} mark or its field */
function fillPlaceholder(mark) {
  return showPlaceholder(
    mark,
    placeholderKeys(mark)
      .map((key) => recall(`placeholder:${key}`))
      .find(Boolean) ?? "",
  );
}

/** @param {HTMLElement} mark */
function placeholderField(mark) {
  const name = mark.dataset.name ?? "";
  const input = element("input", { autocapitalize: "off", spellcheck: "false" });
  Object.assign(input.dataset, mark.dataset);
  fillPlaceholder(input);
  input.addEventListener("input", () => {
    const [keys, typed] = [placeholderKeys(mark), input.value.trim()];
    for (const key of keys.filter(isPersonal)) remember(`placeholder:${key}`, typed);
    const sharers = all("article [data-name][data-text]").filter((other) =>
      placeholderKeys(other).some((key) => keys.includes(key)),
    );
    for (const other of sharers) if (other !== input) showPlaceholder(other, typed);
  });
  return element("label", {}, name.charAt(0).toUpperCase() + name.slice(1) || "Value", input);
}

all("article :not(pre) > code").forEach(markWordsOfReader);
onReturn(() => {
  for (const mark of all("article [data-name][data-text]"))
    if (placeholderKeys(mark).some(isPersonal)) fillPlaceholder(mark);
});
