// What the builder and the checker advise when a request will not do, on the shipped guide.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { counts, publishForms, snapshotOfElm, writeSnapshot } from "./forms.js";
import { DESKTOP, PHONE, REPOSITORY, assertAccessible, publish } from "./harness.js";

/** @typedef {import("./harness.js").Page} Page */

const [guide, forms] = [await publish(REPOSITORY), await publishForms()];
after(() => Promise.all([guide.close(), forms.close()]));
const TOOLS = "clusters/tools/";
const HOUR = 3600;

/** @param {Page} page */
const builderOf = (page) => page.locator(".job-builder:visible");
/** @param {Page} page */
const checkerOf = (page) => page.locator(".script-checker:visible");
/** @param {Page} page */
const scriptOf = (page) => builderOf(page).locator(".request pre:visible").innerText();
/** @param {string[]} lines */
const script = (...lines) => `#!/bin/bash\n${lines.map((line) => line.replace(/^-/, "#SBATCH -")).join("\n")}\n`;

test("one click turns an impossible request into the nearest that runs", async () => {
  for (const [query, offer, expected] of /** @type {[string, RegExp, RegExp][]} */ ([
    ["cluster=birch&gpus=16&gpu-memory=60", /^Ask for 8 GPUs/, /--nodes=2\n.*gpu:\w+:4\n/s],
    ["cluster=birch&gpu=geforce-gtx-1080-ti-11-gib&time=10d", /^Ask for 1 day/, /--time=1-00:00:00/],
  ])) {
    await guide.visit(`${TOOLS}?${query}`, PHONE, async (page) => {
      const first = builderOf(page).locator(".instead button").first();
      assert.match(await first.innerText(), offer);
      await assertAccessible(page);
      await first.click();
      assert.match(await scriptOf(page), expected);
    });
  }
});

test("an account stays with its cluster, and out of links", () =>
  guide.visit(TOOLS, DESKTOP, async (page) => {
    await builderOf(page).locator("[name=account]").fill("p30001");
    await builderOf(page).getByText("=p30001").waitFor();
    assert(!page.url().includes("p30001"));
    await page.getByRole("tab", { name: "Alder" }).first().click();
    assert.doesNotMatch(await scriptOf(page), /p30001/);
  }));

test("a job on two nodes gets a launcher and a price, and its commands outlast a reload", () =>
  guide.visit(`${TOOLS}?cluster=birch&gpus=8&time=2h`, DESKTOP, async (page) => {
    await builderOf(page).getByLabel("Commands to run").fill("cd work\npython train.py\necho done");
    await checkerOf(page).getByLabel("Your job script").fill(script("-t 5"));
    await page.reload();
    assert.match(await scriptOf(page), /\ncd work\nsrun .*python train.py\necho done/);
    assert.match(await builderOf(page).locator(".gets").innerText(), /it costs about 960 credits/);
    assert.equal(await checkerOf(page).getByLabel("Your job script").inputValue(), script("-t 5"));
  }));

test("a link chooses one cluster for every tool, scrolls to the form, and follows Back", () =>
  guide.visit(`${TOOLS}?cluster=alder&gpus=2`, DESKTOP, async (page) => {
    await scriptOf(page);
    assert.equal(await checkerOf(page).getAttribute("id"), "script-checker-alder");
    assert(await builderOf(page).evaluate((tool) => Math.abs(tool.getBoundingClientRect().top) < 200));
    await page.locator(".contents").getByRole("link", { name: "Check a script" }).click();
    await builderOf(page).getByLabel("GPUs", { exact: true }).fill("1");
    await page.waitForURL(/gpus=1/);
    await page.goBack();
    await page.waitForURL(/gpus=2/);
    assert.equal(await builderOf(page).getByLabel("GPUs", { exact: true }).inputValue(), "2");
  }));

test("what could mean two things gets a question, and no guess", () =>
  guide.visit(`${TOOLS}?cluster=birch&gpus=2-4`, DESKTOP, async (page) => {
    await builderOf(page).getByText("Correct the marked field").waitFor();
    await builderOf(page).locator("[name=gpus]").fill("1");
    await builderOf(page).getByLabel("Time").fill("36:00");
    await builderOf(page).getByRole("button", { name: "36 minutes" }).waitFor();
    await builderOf(page)
      .getByRole("button", { name: /36 hours|1 day 12 hours/ })
      .click();
    assert.match(await scriptOf(page), /--time=1-12:00:00/);
  }));

test("without JavaScript, the example is for the open partition", () =>
  guide.visit(TOOLS, { ...DESKTOP, javaScriptEnabled: false }, async (page) => {
    assert.match(
      await page.locator("#job-builder-birch .fallback").innerText(),
      /^(?!.*--account).*--partition=gengpu/s,
    );
  }));

test("the checker's advice, followed once, gives a script that passes; Ctrl+Z undoes it", () =>
  guide.visit(TOOLS, DESKTOP, async (page) => {
    const editor = checkerOf(page).getByLabel("Your job script");
    for (const [wrong, expected] of /** @type {[string, RegExp][]} */ ([
      [script("-p gengpu", "--gpus=16", "-t 10-0"), /--gpus=8\n.*2-00:00:00/s],
      [script("--gres=gpu:1", "-t 60"), /^(?!.*--account).*--partition=gengpu/s],
      [script("-p gengpu", "--gres=gpu:1", "--mem=32 GB", "-t 60"), /--mem=32GB?\n/],
      [script("-p gengpu", "--gres=gpu:1", "--constraint=a100", "-t 60"), /^(?!.*--constraint).*gpu:a100:1/s],
    ])) {
      await editor.fill(wrong);
      await checkerOf(page).getByRole("button", { name: "Make these changes" }).click();
      await checkerOf(page).and(page.locator("[data-verdict=accepted]")).waitFor();
      assert.match(await editor.inputValue(), expected);
      await page.keyboard.press("Control+z");
      assert.equal(await editor.inputValue(), wrong);
    }
  }));

test("the checker follows module commands", () =>
  guide.visit(TOOLS, DESKTOP, async (page) => {
    await checkerOf(page)
      .getByLabel("Your job script")
      .fill(script("-p gengpu", "--gres=gpu:1", "-t 60", "module load cdua"));
    await checkerOf(page).getByText("but a module would not load").waitFor();
    await assertAccessible(page);
    await checkerOf(page).getByRole("button", { name: "Fix it" }).click();
    await checkerOf(page).locator(".outcome:not(.bad)").waitFor();
    assert.match(await checkerOf(page).getByLabel("Your job script").inputValue(), /module load cuda\n/);
  }));

test("idle GPUs of the wrong size are not free for a request, and do not come first", () => {
  const snapshot = snapshotOfElm(0, 8);
  const a100 = [
    { features: ["pcie"], gpus: counts(16, 0), nodes_by_free: { 4: 4 } },
    { features: ["sxm"], gpus: counts(0, 8), nodes_by_free: {} },
  ];
  Object.assign(snapshot.partitions.gpu, { variants: { a100 } });
  writeSnapshot(forms, snapshot);
  return forms.visit("?gpu-memory=60", DESKTOP, async (page) => {
    await builderOf(page).getByText("None free for this request").waitFor();
    assert.match(await scriptOf(page), /--gres=gpu:h100:1/);
  });
});

test("a job that would run into maintenance is offered the time that fits", () => {
  const snapshot = snapshotOfElm(0);
  const start = snapshot.taken + 10.5 * HOUR;
  writeSnapshot(forms, {
    ...snapshot,
    maintenance: [{ start, end: start + HOUR, partitions: ["gpu", "long", "odd"] }],
  });
  return forms.visit("?time=36h", PHONE, async (page) => {
    await builderOf(page).getByText("This job cannot end before maintenance").waitFor();
    await assertAccessible(page);
    await builderOf(page).getByRole("button", { name: "Ask for 10 hours" }).click();
    await builderOf(page).locator(".clash").waitFor({ state: "hidden" });
    assert.match(await scriptOf(page), /--time=10:00:00/);
  });
});
