// job_builder(): sends the form to the module, and shows its choices, its advice and the chosen request.
/* global all, confirmCopy, counted, followSnapshot, keepDraft, part, recall, remember, setText, textButton, withCode */
/* global choiceRow, element, maintenanceInWords, pastWaits, rankChoices, refusalItems, waitsInWords */
/* global followLink, onReturn, setField, writeLink */
/* exported startBuilder */

/**
 * @typedef {object} Built
 * @property {{ field: string, message: string, meanings: Edit[] }[]} mistakes
 * @property {Choice[]} choices
 * @property {Refusal[]} refusals
 * @property {boolean} wants_offers
 * @property {boolean} is_account_unknown
 */

/** Once an answer has this many parts, or takes this many ms, the next waits for a pause of `PAUSE` ms in typing. */
const MANY_ANSWERS = 50;
const SLOW_ANSWER = 150;
const PAUSE = 200;
/** How many choices are shown until the reader asks for all, so that the script stays near the form. */
const FEW_CHOICES = 4;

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

/** @param {HTMLFormElement} form */
function typedFields(form) {
  const fields = Object.fromEntries(new FormData(form));
  // A field for numbers has no value while it holds anything else, such as "2-4".
  for (const input of form.querySelectorAll("input")) if (input.validity.badInput) fields[input.name] = "?";
  return fields;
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
 * @param {HTMLFormElement} form
 * @param {Built | undefined} built
 */
function showOutcome(form, built) {
  const { mistakes = [], choices = [], refusals = [] } = built ?? {};
  const outcome = part(form, ".outcome");
  outcome.className = `outcome ${choices.length > 0 ? "good" : "bad"}`;
  if (!built) setText(outcome, "The builder failed on these choices.");
  else if (mistakes.length > 0) setText(outcome, `Correct the marked field${mistakes.length > 1 ? "s" : ""}.`);
  else if (choices.length > 0) setText(outcome, `${counted(choices.length, "way")} to run this job`);
  else setText(outcome, "No partition can run this job");

  const why = /** @type {HTMLDetailsElement} */ (part(form, ".refusals"));
  why.hidden = refusals.length === 0;
  if (why.classList.contains("all") !== (choices.length === 0)) why.open = why.classList.toggle("all");
  setText(part(why, "summary"), choices.length > 0 ? "Why not elsewhere?" : "Why not?");
  part(why, "dl").replaceChildren(...refusalItems(refusals));
}

/**
 * @param {HTMLFormElement} form
 * @param {Choice | undefined} choice
 * @param {Snapshot | undefined} snapshot
 */
function showRequest(form, choice, snapshot) {
  const isScript = form.mode.value === "";
  part(form, ".commands").hidden = part(form, ".script").hidden = !isScript;
  part(form, ".command").hidden = isScript;
  part(form, ".request").hidden = !choice;
  for (const code of all(".request pre > code", form)) {
    code.replaceChildren(...(choice && !code.closest("figure")?.hidden ? coloured(choice.text) : []));
  }
  if (!choice) return;
  const cost = choice.cost ? ` If it runs to its time limit, it costs about ${choice.cost}.` : "";
  const submit = form.run.value.trim() ? "Submit it" : "Add your commands, and submit it";
  const next = isScript ? ` ${submit} with \`sbatch job.sh\`.` : "";
  const waits = pastWaits(choice, snapshot);
  part(form, ".gets").replaceChildren(...withCode(`The job gets ${choice.summary}.${cost}${next}`));
  part(form, ".launch").replaceChildren(...(choice.launch_note ? withCode(choice.launch_note) : []));
  setText(part(form, ".waits"), waits ? waitsInWords(waits) : "");
}

/**
 * An account belongs to one cluster. It is also the one that is filled into that cluster's examples.
 * @param {HTMLElement} tool
 */
function accountKey({ dataset }) {
  return `placeholder:account:${dataset.cluster}`;
}

/**
 * @param {HTMLElement} tool
 * @param {HTMLFormElement} form
 * @param {Ask} ask
 */
function startBuilder(tool, form, ask) {
  /** @type {Choice[]} */
  let choices = [];
  /** @type {Snapshot | undefined} */
  let snapshot;
  // The reader's own pick is kept while other fields make it impossible for a moment.
  let picked = "";
  // New figures do not change the script under the reader's eyes.
  let shown = "";
  let showsAll = false;
  let isSlow = false;
  let edits = 0;
  /** The answer for which offers are shown, or being looked for. @type {Built | undefined} */
  let advised;

  /** @param {Edit} edit */
  const editButton = ({ label, fields }) =>
    textButton(label, async () => {
      for (const [name, value] of fields) {
        if (name === "on") picked = value;
        else setField(form, name, value);
        if (name === "account") remember(accountKey(tool), value);
      }
      await update();
      writeLink(tool, form, picked);
      // The button is gone.
      all("[name=on]:checked", form)[0]?.focus();
    });

  const showChosen = () => {
    const choice = choices.find(({ id }) => id === picked) ?? choices.find(({ id }) => id === shown) ?? choices[0];
    shown = choice?.id ?? "";
    const rows = all(".choice", form);
    const isShort = showsAll || rows.length <= FEW_CHOICES + 1;
    for (const [at, row] of rows.entries()) {
      row.hidden = !isShort && at >= FEW_CHOICES && choices[at] !== choice;
      /** @type {HTMLInputElement} */ (part(row, "input")).checked = choices[at] === choice;
    }
    part(form, ".show-all").hidden = isShort;
    const clash = choice?.maintenance;
    part(form, ".clash").hidden = !clash;
    setText(part(form, ".clash p"), clash ? maintenanceInWords(clash) : "");
    part(form, ".clash .actions").replaceChildren(...(clash?.shorter ? [editButton(clash.shorter)] : []));
    showRequest(form, choice, snapshot);
  };

  /**
   * @param {string} lead
   * @param {Edit[]} offers
   */
  const showOffers = (lead, offers) => {
    part(form, ".instead").hidden = !lead;
    setText(part(form, ".instead p"), lead);
    part(form, ".instead .actions").replaceChildren(...offers.map(editButton));
  };

  /**
   * @param {object} fields
   * @param {Built | undefined} built
   */
  const advise = async (fields, built) => {
    const meanings = built?.mistakes.flatMap((mistake) => mistake.meanings) ?? [];
    advised = built;
    if (!built?.wants_offers) return showOffers(meanings.length > 0 ? "Do you mean:" : "", meanings);
    const hasChoices = built.choices.length > 0;
    showOffers(hasChoices ? "" : "Looking for the nearest that can run…", []);
    /** @type {Edit[]} */
    const offers = (await ask("offer", { fields })) ?? [];
    const lead = hasChoices ? "Open to everyone:" : "The nearest that can run:";
    if (advised === built) showOffers(offers.length > 0 ? lead : "", offers);
  };

  const update = async (keepsShown = false) => {
    const [fields, began] = [typedFields(form), performance.now()];
    const live = snapshot && { snapshot, now: Math.max(snapshot.taken, Math.floor(Date.now() / 1000)) };
    /** @type {Built | undefined} */
    const built = await ask("build", { fields, live })
      .catch(() => ask("build", { fields }))
      .catch(() => undefined);
    const { mistakes = [], refusals = [] } = built ?? {};
    choices = rankChoices(built?.choices ?? [], snapshot);
    isSlow = choices.length + refusals.length > MANY_ANSWERS || performance.now() - began > SLOW_ANSWER;
    if (!keepsShown) shown = "";

    const focused = all(".outputs :is(input, button)", form).findIndex((control) => control.matches(":focus"));
    showMistakes(form, mistakes);
    showOutcome(form, built);
    if (!keepsShown) advise(fields, built);
    part(form, ".unknown-account").hidden = !built?.is_account_unknown;
    part(form, ".choices").hidden = part(form, ".taken").hidden = choices.length === 0;
    part(form, ".choices > div").replaceChildren(...choices.map((choice) => choiceRow(choice, snapshot)));
    showChosen();
    if (keepsShown) all(".outputs :is(input, button)", form)[focused]?.focus({ preventScroll: true });
  };

  form.addEventListener("input", async ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    if (name === "account") remember(accountKey(tool), value.trim());
    if (name === "on") picked = value;
    if (isSlow && name !== "on") {
      const edit = ++edits;
      await new Promise((resolve) => setTimeout(resolve, PAUSE));
      if (edit !== edits) return;
    }
    await (name === "on" ? showChosen() : update(name === "run"));
    writeLink(tool, form, picked);
  });
  part(form, ".show-all").addEventListener("click", () => {
    showsAll = true;
    showChosen();
    all("[name=on]", form)[FEW_CHOICES].focus();
  });
  confirmCopy(part(form, ".share"), () => writeLink(tool, form, picked));
  keepDraft(tool, form.run);
  followLink(tool, form, {
    picked: () => picked,
    onFilled(linked) {
      picked = linked.get("on") ?? "";
      setField(form, "account", linked.get("account") ?? (form.account.value || recall(accountKey(tool))));
      update();
    },
  });
  onReturn(() => {
    setField(form, "account", recall(accountKey(tool)));
    update();
  });
  followSnapshot(tool, (reading) => {
    setText(part(form, ".taken"), `${reading.message} ${reading.taken}`.trim());
    const before = snapshot;
    snapshot = reading.snapshot;
    if (snapshot !== before) update(before !== undefined);
  });
}
