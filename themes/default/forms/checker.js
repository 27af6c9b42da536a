// script_checker(): sends a script to the module, and shows the verdict with each reason and its fix.
/* global asSentence, confirmCopy, counted, element, keepDraft, part, setText, textButton, withCode */
/* exported startChecker */

/**
 * @typedef {{ start: number, end: number }} Stretch
 * @typedef {object} Problem
 * @property {string} rule
 * @property {boolean} is_error
 * @property {boolean} is_in_doubt
 * @property {string} message
 * @property {string | null} help
 * @property {Stretch | null} at
 * @property {{ at: Stretch, replacement: string } | null} fix
 * @typedef {object} Checked
 * @property {"accepted" | "never_runs" | "rejected"} verdict
 * @property {Problem[]} problems
 * @property {number} unlisted
 * @property {string[]} gaps
 * @property {boolean} has_commands
 * @property {{ partition: string | null, summary: string, cost: string | null, array: number | null }[]} jobs
 * @property {string | null} foreign_account
 * @property {string | null} elsewhere
 */

/** Slurm's own default limit on a script. */
const LARGEST_SCRIPT = 4 * 1024 * 1024;
/** The most characters of a line that are shown on each side of a fault, and of the fault itself. */
const EXCERPT = 120;
/** Mending can take long enough to hold up typing, so it waits for a pause of this many ms. */
const MEND_PAUSE = 300;

/**
 * @param {string} script
 * @param {Stretch} at
 */
function faultyLine(script, { start, end }) {
  const lines = script.slice(0, start).split("\n");
  const firstLine = (/** @type {string} */ text) => text.slice(0, EXCERPT).split(/\r?\n|\r/)[0];
  const marked = firstLine(script.slice(start, end));
  const pieces = [
    lines.at(-1)?.slice(-EXCERPT) ?? "",
    element("mark", {}, marked),
    firstLine(script.slice(start + marked.length)),
  ];
  return { number: lines.length, code: element("code", { class: "excerpt-line" }, ...pieces) };
}

/**
 * Changes a text area as typing would, so that Ctrl+Z undoes it.
 * @param {HTMLTextAreaElement} editor
 * @param {string} text
 */
function retype(editor, text) {
  const [before, after] = [editor.value, text.replace(/\r\n?/g, "\n")];
  if (before === after) return;
  editor.focus({ preventScroll: true });
  editor.select();
  // No other call adds to the browser's own history of edits.
  if (!document.execCommand("insertText", false, after) || editor.value !== after) editor.value = after;
}

/**
 * The lines that a mend takes out of a script, and those that it puts in.
 * @param {string} script
 * @param {string} mended
 */
function changedLines(script, mended) {
  const [before, after] = [script, mended].map((text) => new Set(text.split(/\r?\n/)));
  const only = (/** @type {Set<string>} */ own, /** @type {Set<string>} */ other) =>
    [...own].filter((line) => !other.has(line)).map((line) => line.slice(0, 2 * EXCERPT));
  return [
    ...only(before, after).map((line) => element("del", {}, `- ${line}\n`)),
    ...only(after, before).map((line) => element("ins", {}, `+ ${line}\n`)),
  ];
}

/** @param {Checked["jobs"][number]} job */
function jobLine({ partition, summary, cost, array }) {
  const who = array === null ? "The job" : `Each of the array's ${counted(array, "job")}`;
  const where = partition ? `, in \`${partition}\`` : "";
  const price = cost ? ` If it runs to its time limit, it costs about ${cost}.` : "";
  return element("p", {}, ...withCode(`${who} gets ${summary}${where}.${price}`));
}

/**
 * The tone and headline for a script that Slurm accepts. It is green only when nothing is in doubt.
 * @param {string | undefined} title
 * @param {Checked} checked
 */
function acceptance(title, { problems, unlisted, gaps }) {
  if (problems.some((problem) => problem.is_error))
    return ["bad", `${title} would start this, but a module would not load`];
  const warnings = problems.length + unlisted;
  const claim = gaps.length ? `${title} would run this as far as it was checked` : `${title} would run this`;
  if (warnings) return ["doubtful", `${claim}, with ${counted(warnings, "warning")}`];
  return [gaps.length ? "doubtful" : "good", claim];
}

/**
 * @param {HTMLElement} tool
 * @param {HTMLFormElement} form
 * @param {Ask} ask
 */
function startChecker(tool, form, ask) {
  /** @type {HTMLTextAreaElement} */
  const editor = form.script;
  const storeDraft = keepDraft(tool, editor);
  // A text area drops carriage returns, and sbatch refuses a file that has them.
  let script = editor.value;
  let mending = 0;

  /** @param {Stretch} at */
  const select = ({ start, end }) => {
    const [from, to] = [start, end].map((offset) => script.slice(0, offset).replaceAll("\r\n", "\n").length);
    editor.focus();
    editor.setSelectionRange(from, to);
    const linesAbove = script.slice(0, start).split("\n").length - 2;
    editor.scrollTop = linesAbove * parseFloat(getComputedStyle(editor).lineHeight);
  };

  /** @param {string} text */
  const rewrite = (text) => {
    retype(editor, text);
    script = text;
    storeDraft();
    update();
  };

  /** @param {NonNullable<Problem["fix"]>} fix */
  const apply = ({ at, replacement }) => {
    rewrite(script.slice(0, at.start) + replacement + script.slice(at.end));
    select({ start: at.start, end: at.start + (at.end - at.start > EXCERPT ? 0 : replacement.length) });
  };

  /** @param {Problem} problem */
  const problemItem = ({ rule, is_error: isError, is_in_doubt: isInDoubt, message, help, at, fix }) => {
    const severity = element("strong", {}, isError ? "Error: " : "Warning: ");
    const item = element("li", { class: isError ? "error" : "warning", "data-rule": rule });
    item.append(element("p", {}, severity, element("span", { class: "message" }, ...withCode(message))));
    const actions = element("div", { class: "actions" });
    if (at) {
      const { number, code } = faultyLine(script, at);
      item.append(code);
      actions.append(textButton(`Go to line ${number}`, () => select(at)));
    }
    if (help) item.append(element("p", { class: "help" }, ...asSentence(help)));
    if (isInDoubt)
      item.append(element("p", {}, "This rests on a default, which the cluster may change as you submit."));
    if (fix) actions.prepend(textButton("Fix it", () => apply(fix)));
    item.append(actions);
    return item;
  };

  /**
   * @param {string} tone
   * @param {string} headline
   * @param {Checked} [checked]
   */
  const show = (tone, headline, checked) => {
    const { verdict = "", problems = [], unlisted = 0, gaps = [], jobs = [], foreign_account: account } = checked ?? {};
    clearTimeout(mending);
    part(form, ".mended").hidden = true;
    tool.dataset.verdict = verdict;
    part(form, ".outcome").className = `outcome ${tone}`;
    setText(part(form, ".outcome"), headline);
    part(form, ".jobs").replaceChildren(...jobs.map(jobLine));
    const rest = unlisted > 0 ? [element("li", {}, `And ${unlisted} more.`)] : [];
    part(form, ".problems").replaceChildren(...problems.map(problemItem), ...rest);
    part(form, ".unchecked").hidden = gaps.length === 0;
    part(form, ".gaps").replaceChildren(...gaps.map((reason) => element("li", {}, ...asSentence(reason))));
    part(form, ".commands-note").hidden = !checked?.has_commands;
    part(form, ".member").hidden = !account;
    const name = element("code", {}, account ?? "");
    part(form, ".member span").replaceChildren(
      "I am a member of ",
      name,
      ". The guide does not know everyone's accounts.",
    );
  };
  const showTooLarge = () => show("bad", "That is over 4 MiB, too large for a job script.");

  /** @param {{ script: string }} question */
  const offerMend = async (question) => {
    /** @type {string | null} */
    const mended = await ask("mend", question).catch(() => null);
    if (!mended || mended === script || question.script !== script) return;
    part(form, ".mended").hidden = false;
    part(form, ".mended .changes").replaceChildren(...changedLines(script, mended));
    part(form, ".mended .actions").replaceChildren(textButton("Make these changes", () => rewrite(mended)));
  };

  const update = async () => {
    if (!script.trim()) return show("", "Paste a script to see whether it would run.");
    if (script.length > LARGEST_SCRIPT) return showTooLarge();
    const question = { script, reader: form.reader?.value ?? "", is_member: form.member.checked };
    /** @type {Checked | undefined} */
    const checked = await ask("check", question).catch(() => undefined);
    if (!checked) return show("bad", "The checker failed on this script, so it gives no verdict.");
    const { title } = tool.dataset;
    if (checked.elsewhere) return show("doubtful", `This script is for ${checked.elsewhere}, and not for ${title}.`);
    const [tone, headline] = {
      accepted: acceptance(title, checked),
      never_runs: ["bad", `${title} would queue this, but never start it`],
      rejected: ["bad", `${title} would refuse this`],
    }[checked.verdict];
    show(tone, headline, checked);
    if (tone === "bad") mending = setTimeout(offerMend, MEND_PAUSE, question);
  };

  form.addEventListener("input", async ({ target }) => {
    if (target === editor) script = editor.value;
    /** @type {File | undefined} */
    const file = target === form.file ? form.file.files[0] : undefined;
    if (file) {
      // So that the same file can be opened again once it has changed.
      form.file.value = "";
      if (file.size > LARGEST_SCRIPT) return showTooLarge();
      script = editor.value = new TextDecoder("utf-8", { ignoreBOM: true }).decode(await file.arrayBuffer());
      storeDraft();
    }
    update();
  });
  confirmCopy(part(form, ".copy"), () => script);
  update();
}
