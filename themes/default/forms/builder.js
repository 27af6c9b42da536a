// job_builder(): sends the form to the module, and shows its choices, its refusals and the chosen request.
/* global all, bar, counted, element, followSnapshot, freeOf, part, readLink, recall, remember */
/* global asSentence, confirmCopy, setText, withCode, writeLink */
/* exported startBuilder */

/**
 * @typedef {object} Choice
 * @property {string} id
 * @property {string | null} partition
 * @property {string | null} description
 * @property {{ note: string, url: string | null } | null} approval
 * @property {string[]} gpus
 * @property {(string | null)[]} types
 * @property {boolean} shares_types
 * @property {string[]} access
 * @property {string} summary
 * @property {string} text
 * @typedef {{ partition: string | null, gpus: string[], reason: string, is_close: boolean }} Refusal
 * @typedef {{ mistakes: { field: string, message: string }[], choices: Choice[], refusals: Refusal[] }} Built
 */

/** The key under which the theme keeps the account that a reader fills into examples. */
const ACCOUNT = "placeholder:account";
/** With more answers than this, working them out would hold up typing, so it waits for a pause of `PAUSE` ms. */
const MANY_ANSWERS = 50;
const PAUSE = 200;
/** How many choices are shown until the reader asks for all, so that the script stays near the form. */
const FEW_CHOICES = 4;

/** @param {string | null} partition */
function placeName(partition) {
  return partition === null ? "The cluster" : element("code", {}, partition);
}

/**
 * "A, B or C", breaking only between names.
 * @param {string[]} names
 */
function alternatives(names) {
  const after = (/** @type {number} */ at) => ["", " or"][names.length - 1 - at] ?? ",";
  return names.flatMap((name, at) => [" ", element("span", { class: "name" }, name + after(at))]);
}

/** @param {Choice} choice */
function choiceRow({ id, partition, description, approval, gpus, access }) {
  const notes = description ? [element("span", {}, description)] : [];
  if (access.length > 0) notes.push(element("span", {}, ...withCode(`Needs \`${access.join(" ")}\``)));
  if (approval) {
    const words = approval.url ? element("a", { href: approval.url }, "Needs approval") : "Needs approval";
    notes.push(element("span", { class: "approval" }, words, approval.note ? `: ${approval.note}` : ""));
  }
  return element(
    "label",
    { class: "choice" },
    element("input", { type: "radio", name: "on", value: id }),
    element("span", { class: "what" }, placeName(partition), ...alternatives(gpus)),
    element("span", { class: "now" }),
    element("span", { class: "notes" }, ...notes),
  );
}

/**
 * What a choice could have now: its GPUs, or whole nodes for a job without any.
 * @param {Choice} choice
 * @param {Snapshot | undefined} snapshot
 */
function freeNow({ partition, types, shares_types: sharesTypes }, snapshot) {
  const usage =
    partition === null ? snapshot?.total : new Map(Object.entries(snapshot?.partitions ?? {})).get(partition);
  if (!usage) return [];
  if (types.length === 0) return [bar(usage.nodes), `${freeOf(usage.nodes)} nodes idle`];
  const pools = Object.entries(usage.gpu_types).filter(([type]) => types.includes(type === "untyped" ? null : type));
  if (pools.length === 0) return [];
  const sum = (/** @type {keyof Counts} */ state) => pools.reduce((total, [, pool]) => total + pool.gpus[state], 0);
  const counts = { free: sum("free"), busy: sum("busy"), unavailable: sum("unavailable") };
  return [bar(counts), `${freeOf(counts)} free${sharesTypes ? " (all variants)" : ""}`];
}

/**
 * Places that fail for one reason are listed together.
 * @param {Refusal[]} refusals
 */
function refusalItems(refusals) {
  /** @type {Map<string, (Node | string)[]>} */
  const places = new Map();
  for (const { partition, gpus, reason } of refusals) {
    const names = places.get(reason) ?? [];
    names.push(names.length ? ", " : "", placeName(partition), ...alternatives(gpus));
    places.set(reason, names);
  }
  return [...places].flatMap(([reason, names]) => [
    element("dt", {}, ...names),
    element("dd", {}, ...asSentence(reason)),
  ]);
}

/**
 * Colours directives and options as the site's examples are coloured.
 * @param {string} text
 */
function coloured(text) {
  return text.split(/(^#SBATCH(?= )|^#.*|(?<= )--[\w-]+)/m).map((piece, at) => {
    const kind = piece === "#SBATCH" ? "d" : piece.startsWith("#") ? "c" : "o";
    return at % 2 ? element("span", { class: kind }, piece) : piece;
  });
}

/**
 * @param {HTMLFormElement} form
 * @param {Built["mistakes"]} mistakes
 */
function showMistakes(form, mistakes) {
  for (const old of all(".mistake", form)) old.remove();
  for (const input of all(".field input", form)) {
    const mistake = mistakes.find(({ field }) => field === input.getAttribute("name"));
    input.ariaInvalid = mistake ? "true" : null;
    if (mistake) input.after(element("span", { class: "mistake" }, mistake.message));
    if (mistake) input.closest("details")?.setAttribute("open", "");
  }
}

/**
 * @param {HTMLElement} tool
 * @param {HTMLFormElement} form
 * @param {Ask} ask
 */
function startBuilder(tool, form, ask) {
  /** @type {Choice[]} */
  let choices = [];
  /** @type {Reading | undefined} */
  let reading;
  let showsAll = false;
  let isSlow = false;
  let edits = 0;
  const linked = readLink(tool, form);
  // The reader's own pick is kept while other fields make it impossible for a moment.
  let picked = linked?.get("on") ?? "";
  if (!linked?.has("account")) form.account.value ||= recall(ACCOUNT);
  if (all(".more input", form).some((input) => /** @type {HTMLInputElement} */ (input).value)) {
    part(form, ".more").setAttribute("open", "");
  }

  const showFree = () => {
    for (const [at, cell] of all(".now", form).entries())
      cell.replaceChildren(...freeNow(choices[at], reading?.snapshot));
    setText(part(form, ".taken"), reading && choices.length > 0 ? `${reading.message} ${reading.taken}`.trim() : "");
  };

  const showRequest = () => {
    const choice = choices.find(({ id }) => id === picked) ?? choices[0];
    const isScript = form.mode.value === "";
    part(form, ".commands").hidden = part(form, ".script").hidden = !isScript;
    part(form, ".command").hidden = isScript;
    part(form, ".request").hidden = !choice;
    for (const code of all(".request pre > code", form)) {
      code.replaceChildren(...(choice && !code.closest("figure")?.hidden ? coloured(choice.text) : []));
    }
    const rows = all(".choice", form);
    const isShort = showsAll || rows.length <= FEW_CHOICES + 1;
    for (const [at, row] of rows.entries()) row.hidden = !isShort && at >= FEW_CHOICES && choices[at] !== choice;
    part(form, ".show-all").hidden = isShort;
    if (!choice) return;
    /** @type {HTMLInputElement} */ (all("[name=on]", form)[choices.indexOf(choice)]).checked = true;
    const next = isScript ? " Submit it with `sbatch job.sh`." : "";
    part(form, ".gets").replaceChildren(...withCode(`The job gets ${choice.summary}.${next}`));
  };

  const update = async () => {
    /** @type {Built | undefined} */
    const built = await ask("build", Object.fromEntries(new FormData(form))).catch(() => undefined);
    const { mistakes = [], refusals = [] } = built ?? {};
    choices = built?.choices ?? [];
    isSlow ||= choices.length + refusals.length > MANY_ANSWERS;
    showMistakes(form, mistakes);
    const outcome = part(form, ".outcome");
    outcome.className = `outcome ${choices.length > 0 ? "good" : "bad"}`;
    if (!built) setText(outcome, "The builder failed on these choices.");
    else if (mistakes.length > 0) setText(outcome, `Correct the marked field${mistakes.length > 1 ? "s" : ""}.`);
    else
      setText(
        outcome,
        choices.length > 0 ? `${counted(choices.length, "way")} to run this job` : "No partition can run this job",
      );
    part(form, ".choices").hidden = choices.length === 0;
    part(form, ".choices > div").replaceChildren(...choices.map(choiceRow));
    const why = /** @type {HTMLDetailsElement} */ (part(form, ".refusals"));
    why.hidden = refusals.length === 0;
    if (why.classList.contains("all") !== (choices.length === 0)) why.open = why.classList.toggle("all");
    setText(part(why, "summary"), choices.length > 0 ? "Why not elsewhere?" : "Why not?");
    part(why, "dl").replaceChildren(...refusalItems(refusals));
    showFree();
    showRequest();
  };

  form.addEventListener("input", async ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    if (name === "account") remember(ACCOUNT, value.trim());
    if (name === "on") picked = value;
    if (isSlow && name !== "on") {
      const edit = ++edits;
      await new Promise((resolve) => setTimeout(resolve, PAUSE));
      if (edit !== edits) return;
    }
    await (name === "on" ? showRequest() : update());
    writeLink(tool, form, picked);
  });
  part(form, ".show-all").addEventListener("click", () => {
    showsAll = true;
    showRequest();
    all("[name=on]", form)[FEW_CHOICES].focus();
  });
  confirmCopy(part(form, ".share"), () => writeLink(tool, form, picked));
  followSnapshot(tool, (latest) => {
    reading = latest;
    showFree();
  });
  update();
}
