// script_checker(), as a reader uses it, and against `gresbook lint` on every recorded script.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";

import { CEDAR, LAB, addFilter, importedBook, publishForms } from "./forms.js";
import { DESKTOP, GRESBOOK, SCREENS, assertAccessible, publish } from "./harness.js";

/** @typedef {import("./harness.js").Page} Page */
/** @typedef {{ code: string, severity: string, message: string, help: string | null }} Diagnostic */

const site = await publishForms();
after(site.close);
const ELM = 'Elm <b>"&"</b>';

/**
 * What the checker says once it has this verdict.
 * @param {Page} page
 * @param {string} verdict
 */
async function said(page, verdict) {
  return page.locator(`.script-checker[data-verdict="${verdict}"] .outputs`).innerText();
}

/** @param {string[]} options */
function script(...options) {
  return `#!/bin/bash\n# naïve 🙂\n${options.map((option) => `#SBATCH ${option}\n`).join("")}date\n`;
}

for (const [name, screen] of SCREENS) {
  test(`gives the verdict, the reason and the fix, and sends nothing (${name})`, () =>
    site.visit("", screen, async (page) => {
      await said(page, "");
      await page.locator(".job-builder .now .bar").first().waitFor();
      const requests = site.served.length;
      const editor = page.getByLabel("Your job script");
      await editor.fill(script("-p gpu", "--jobname=<b>x", "--time=3-0"));
      const text = await said(page, "rejected");
      assert(text.startsWith(`${ELM} would refuse this`), text);
      assert.match(text, /#SBATCH --jobname=<b>x.*the job asks for 3 days, but gpu allows 2 days/s);
      await assertAccessible(page);

      await page.getByRole("button", { name: "Fix it" }).click();
      assert.equal(await editor.inputValue(), script("-p gpu", "--job-name=<b>x", "--time=3-0"));
      await page.getByRole("button", { name: "Go to line 5" }).click();
      await page.keyboard.type("--gpus=2 -t 90");
      assert.match(await said(page, "accepted"), /The job gets 2 GPUs.* for up to 1 hour,? 30 minutes, in gpu\./);
      await assertAccessible(page);
      assert.equal(site.served.length, requests);
      assert(!page.url().includes("SBATCH"));
    }));
}

test("is green only when nothing was left unchecked", () =>
  site.visit("", DESKTOP, async (page) => {
    const tool = page.locator(".script-checker");
    const answerTo = async (/** @type {string} */ text) => {
      await page.getByLabel("Your job script").fill("");
      await said(page, "");
      await page.getByLabel("Your job script").fill(text);
      await said(page, "accepted");
      return {
        tone: await tool.locator(".outcome").getAttribute("class"),
        gaps: await tool.locator(".gaps li:visible").allInnerTexts(),
        hasNote: await tool.getByText("and not the other commands").isVisible(),
      };
    };
    const whole = script("-p gpu", "--gpus=1", "-t 60");
    const green = { tone: "outcome good", gaps: [], hasNote: true };
    assert.deepEqual(await answerTo("#!/bin/bash\n#SBATCH -t 5\n"), { ...green, hasNote: false });
    assert.deepEqual(await answerTo(`${whole}# module load cuda\nsrun ./train --fast\n`), green);
    for (const [text, reason] of [
      [script("--reservation=x"), "Reservations come and go, so the database holds none."],
      [script("-L matlab"), "The database does not say how many matlab licences there are."],
      [`${whole}cd work && module load cuda/99.9\n`, "The script loads modules, and the guide has no list of them."],
      [`${whole}srun -G 9 a\n`, "The script gives options to srun, sbatch or salloc, which this form does not read."],
    ]) {
      assert.deepEqual(await answerTo(text), { tone: "outcome doubtful", gaps: [reason], hasNote: true });
    }
    assert((await said(page, "accepted")).startsWith(`${ELM} would run this as far as it was checked`));
    await assertAccessible(page);
  }));

test("hidden limits still bind, and hidden names are unknown", () =>
  site.visit("", DESKTOP, async (page) => {
    const editor = page.getByLabel("Your job script");
    await editor.fill(script("-p gpu", "--gpus=12"));
    assert.match(await said(page, "never_runs"), /would queue this, but never start it.*gpu allows 8/s);
    await editor.fill(script("-n 300"));
    assert.match(await said(page, "never_runs"), /QOS \(unlisted\) allows 200/);
    await editor.fill(script("-p secret_partition"));
    assert.match(await said(page, "rejected"), /there is no partition/);
  }));

test("lets readers vouch for an account that the guide does not know", () =>
  site.visit("", DESKTOP, async (page) => {
    await page.getByLabel("Your job script").fill(script("-A p123"));
    await said(page, "rejected");
    await page.getByLabel("I am a member of p123").check();
    await said(page, "accepted");
    await page.getByLabel("Your job script").fill(script("-A p123", "-t 9-0"));
    assert.match(await said(page, "rejected"), /cpu allows 1 day/);
  }));

test("gives no verdict on a script for another cluster", () =>
  site.visit("", DESKTOP, async (page) => {
    await page.getByLabel("Your job script").fill(script("-M elm"));
    await said(page, "accepted");
    await page.getByLabel("Your job script").fill(script("-M yew", "-p one"));
    assert.equal(await said(page, ""), `This script is for yew, and not for ${ELM}.`);
  }));

test("reads a file as sbatch would, and refuses a huge one", () =>
  site.visit("", DESKTOP, async (page) => {
    const open = (/** @type {string} */ text) =>
      page
        .getByLabel("Open a file")
        .setInputFiles({ name: "job.sh", mimeType: "text/plain", buffer: Buffer.from(text) });
    await said(page, "");
    await open(`\ufeff${script("-t 5").replaceAll("\n", "\r\n")}`);
    assert.match(await said(page, "rejected"), /byte order mark.*Windows line endings/s);
    await page.getByRole("button", { name: "Fix it" }).first().click();
    await page.getByRole("button", { name: "Fix it" }).click();
    await said(page, "accepted");
    await page.getByRole("button", { name: "Copy the script" }).click();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), script("-t 5"));
    await open("#".repeat(5 << 20));
    assert.match(await said(page, ""), /too large/);
  }));

/**
 * Runs in the page. Pastes each script, or opens it as a file to keep its line ends, and reads off what is shown.
 * @param {string[]} scripts
 */
async function checkEach(scripts) {
  const tool = /** @type {HTMLElement} */ (document.querySelector(".script-checker"));
  const input = /** @type {HTMLInputElement} */ (tool.querySelector("[type=file]"));
  const marked = (/** @type {Element | null} */ text) =>
    [...(text?.childNodes ?? [])]
      .map((node) => (node instanceof Text ? node.data : `\`${node.textContent}\``))
      .join("");
  const editor = /** @type {HTMLTextAreaElement} */ (tool.querySelector("textarea"));
  /** @type {(value?: unknown) => void} */
  let onAnswer;
  new MutationObserver(() => onAnswer()).observe(tool, { attributes: true });
  const results = [];
  for (const text of scripts) {
    const answered = new Promise((done) => (onAnswer = done));
    const isPasted = !text.includes("\r");
    if (isPasted) editor.value = text;
    else {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "job.sh"));
      input.files = transfer.files;
    }
    (isPasted ? editor : input).dispatchEvent(new Event("input", { bubbles: true }));
    await answered;
    const problems = [...tool.querySelectorAll(".problems li")].map((item) => ({
      code: `slurm/${item.getAttribute("data-rule")}`,
      severity: item.className,
      message: marked(item.querySelector(".message")),
      help: marked(item.querySelector(".help")),
    }));
    results.push({ verdict: tool.dataset.verdict ?? "", problems });
  }
  return results;
}

/** @param {Diagnostic[]} problems */
function comparable(problems) {
  const bare = (/** @type {string | null} */ help) =>
    (help ?? "").replace(/^Slurm would queue this job and never start it(; )?|\.$/g, "").toLowerCase();
  return problems.map(({ code, severity, message, help }) => `${severity} ${code}: ${message}; ${bare(help)}`).sort();
}

test("agrees with the command line on every recorded script", async (context) => {
  const recordings = fs
    .readdirSync(path.join(LAB, "clusters"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith("verdicts.jsonl"))
    .map((file) => ({ name: path.dirname(file).replace(/\W/g, "_"), folder: path.join(LAB, "clusters", file, "..") }))
    .map(({ name, folder }) => ({ name, folder, recorded: path.join(folder, "verdicts.jsonl") }))
    .concat({ name: "cedar", folder: path.join(CEDAR, "22.05"), recorded: path.join(CEDAR, "scripts.jsonl") });

  let compared = 0;
  for (const { name, folder, recorded } of recordings) {
    // A book each, since the importer refuses one cluster under two names.
    const book = importedBook("script_checker", { [name]: ["--from", path.join(folder, "text")] });
    if (name === "cedar") addFilter(book, name, true);
    const lab = await publish(book);
    context.after(() => lab.close().then(() => fs.rmSync(book, { recursive: true })));
    const lines = fs.readFileSync(recorded, "utf8").trim().split("\n");
    const scripts = lines.map((line) => String(JSON.parse(line).script));
    const files = scripts.map((text, at) => (fs.writeFileSync(path.join(book, `${at}.sh`), text), `${at}.sh`));
    const lint = spawnSync(GRESBOOK, ["lint", "--cluster", name, "--format", "json", ...files], { cwd: book });
    /** @type {{ verdict: string, diagnostics: Diagnostic[] }[]} */
    const linted = JSON.parse(String(lint.stdout)).scripts;
    await lab.visit("", DESKTOP, async (page) => {
      await said(page, "");
      for (const [at, { verdict, problems }] of (await page.evaluate(checkEach, scripts)).entries()) {
        // The command line also looks at the script's commands.
        const expected = linted[at].diagnostics.filter(({ code }) => /^slurm\/(?!no-gpu|nested-srun)/.test(code));
        assert.deepEqual(
          { script: scripts[at], verdict, problems: comparable(problems) },
          { script: scripts[at], verdict: linted[at].verdict, problems: comparable(expected) },
        );
        compared += 1;
      }
    });
  }
  assert(compared >= 4700, `only ${compared} scripts were compared`);
});

test("says that a private submit filter was not applied", async (context) => {
  const book = importedBook("script_checker", { cedar: ["--from", path.join(CEDAR, "22.05/text")] });
  addFilter(book, "cedar", false);
  const lab = await publish(book);
  context.after(() => lab.close().then(() => fs.rmSync(book, { recursive: true })));
  await lab.visit("", DESKTOP, async (page) => {
    await said(page, "");
    await page.locator("textarea").fill("#!/bin/bash\n#SBATCH -p gengpu --gres=gpu:h100:1 -t 36:00:00\n");
    await said(page, "accepted");
    assert.match(await page.locator(".tool").innerText(), /submit filter was not applied/);
  });
});
