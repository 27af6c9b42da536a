// job_builder(), as a reader uses it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";

import { publishForms } from "./forms.js";
import { DESKTOP, PHONE, SCREENS, assertAccessible, publishFiles } from "./harness.js";

/** @typedef {import("./harness.js").Page} Page */

const site = await publishForms();
after(site.close);

/** @param {Page} page */
async function built(page) {
  const builder = page.locator(".job-builder:visible");
  await builder.locator(".outcome:is(.good, .bad)").waitFor();
  const texts = (/** @type {string} */ selector) => builder.locator(selector).allTextContents();
  const reasons = await texts(".refusals dd");
  return {
    outcome: (await texts(".outcome"))[0],
    choices: await texts(".choice:visible .what"),
    free: await texts(".choice .now"),
    refusals: (await texts(".refusals dt")).map((places, at) => `${places}: ${reasons[at]}`),
    text: (await texts(".request pre:visible"))[0],
  };
}

/**
 * @param {Page} page
 * @param {string} query
 */
async function follow(page, query) {
  await page.goto(`${site.url}?${query}`);
  return built(page);
}

/** @param {Page} page */
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

for (const [name, screen] of SCREENS) {
  test(`turns needs into a script, with what is free and why not elsewhere (${name})`, () =>
    site.visit("", screen, async (page) => {
      await built(page);
      await page.getByLabel("GPUs", { exact: true }).fill("2");
      await page.getByLabel("GPU memory").fill("60");
      await page.getByLabel("Time").fill("36h");
      await page.getByText("More options").click();
      await page.getByText("Why not elsewhere?").click();
      const directives = "partition=gpu constraint=sxm nodes=1 ntasks-per-node=1 gres=gpu:a100:2 cpus-per-task=32";
      const lines = `${directives} mem=256G time=1-12:00:00`.split(" ").map((option) => `#SBATCH --${option}\n`);
      assert.deepEqual(await built(page), {
        outcome: "3 ways to run this job",
        choices: ["gpu A100 SXM4 80GB", "gpu H100 SXM5 80GB", "long A100 SXM4 80GB"],
        free: ["At most 5 free", "None free for this request", "1 of 4 free: too few"],
        refusals: ["cpu: No GPUs.", "odd: GPUs of at most 12 GiB."],
        text: `#!/bin/bash\n${lines.join("")}\n# Your commands go here.\n`,
      });
      await assertAccessible(page);

      await page.getByLabel("Time").fill("36");
      assert.equal((await built(page)).text, undefined);
      assert(await page.getByText("Give a time with its unit").isVisible());
      await assertAccessible(page);
    }));
}

test("asks as loosely as will do, but never for mixed GPUs on several nodes", () =>
  site.visit("", DESKTOP, async (page) => {
    const any = await follow(page, "gpus=4");
    assert.equal(any.choices[0], "gpu A100 PCIe 40GB, A100 SXM4 80GB or H100 SXM5 80GB");
    assert.match(any.text, /--gres=gpu:4\n/);
    const family = await follow(page, "gpu=a100");
    assert.match(family.text, /^(?!.*--constraint).*--gres=gpu:a100:1\n/s);
    const { choices } = await follow(page, "gpus=8");
    assert.deepEqual(choices, ["gpu A100 PCIe 40GB", "gpu A100 SXM4 80GB", "gpu H100 SXM5 80GB"]);
    const none = await follow(page, "gpus=0");
    assert.deepEqual([none.choices, none.free], [["cpu"], ["2 of 9 nodes idle"]]);
  }));

test("explains a job that fits nowhere, by a hidden limit too", () =>
  site.visit("?gpus=12", DESKTOP, async (page) => {
    const { outcome, refusals, text } = await built(page);
    assert.deepEqual([outcome, text], ["No partition can run this job", undefined]);
    assert.match(refusals[0], /^gpu: .*12 GPUs.*gpu allows 8/);
    assert(await page.locator(".refusals dd").first().isVisible());
    assert.deepEqual((await follow(page, "gpu=k80")).choices, []);
  }));

test("works from the keyboard, and copies and downloads", () =>
  site.visit("", DESKTOP, async (page) => {
    await built(page);
    await page.getByLabel("GPUs", { exact: true }).focus();
    for (const key of ["ArrowUp", "Enter", "Tab", "Tab", "4", "h", ...Array(6).fill("Tab"), "ArrowDown"]) {
      await page.keyboard.press(key);
    }
    const { text } = await built(page);
    assert.match(text, /--partition=long\n#SBATCH --account=<account>\n.*gpu:2\n.*--time=04:00:00/s);
    assert.equal(await page.locator(":focus").getAttribute("value"), "long");

    await page.locator(".script").getByRole("button", { name: "Copy" }).click();
    assert.equal(await clipboard(page), text.trimEnd());
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: "Download job.sh" }).click();
    assert.equal(fs.readFileSync(await (await download).path(), "utf8"), text);
  }));

test("gives srun for a session of one task, and salloc for several", () =>
  site.visit("?mode=interactive", DESKTOP, async (page) => {
    assert.match((await built(page)).text, /^srun --partition=gpu .* --pty bash\n$/s);
    assert.match((await follow(page, "mode=interactive&gpus=8")).text, /^salloc --partition=gpu .*--nodes=2/s);
  }));

test("a link restores every choice, in the right cluster's tab", () =>
  site.visit("clusters/?utm=kept", PHONE, async (page) => {
    await page.getByRole("tab", { name: "yew" }).click();
    const builder = page.locator(".job-builder:visible");
    assert.equal((await built(page)).choices.length, 4);
    await builder.getByText("Show them all").click();
    await builder.getByText("seven").click();
    await builder.getByText("More options").click();
    await builder.getByLabel("Account").fill("my own");
    await builder.getByLabel("Commands to run").fill("./private");
    await builder.getByText("Copy a link").click();
    const link = await clipboard(page);
    assert.equal(link, `${site.url}clusters/?utm=kept&cluster=yew&gpus=1&on=seven#job-builder-yew`);

    await page.evaluate(() => [localStorage, sessionStorage].forEach((store) => store.clear()));
    await page.goto("about:blank");
    await page.goto(link);
    assert.match((await built(page)).text, /^(?!.*--account).*--partition=seven\n.*# Your commands/s);
    assert.equal(await page.locator("#job-builder-elm [name=account]").inputValue(), "");
  }));

test("takes the reader's own account, which the guide does not know", () =>
  site.visit("?account=p123&time=7d", DESKTOP, async (page) => {
    assert.match((await built(page)).text, /--partition=long\n#SBATCH --account=p123\n/);
  }));

test("text from the database or a link stays text", () =>
  site.visit("", DESKTOP, async (page) => {
    const hostile = `<img src=x onerror=alert(1)>"; date #'`;
    const query = (/** @type {Record<string, string>} */ more) =>
      String(new URLSearchParams({ name: `a\n${hostile}`, run: "date", on: hostile, ...more }));
    const { text, choices } = await follow(page, query({}));
    assert(text.endsWith(`--job-name="a<img src=x onerror=alert(1)>\\"; date #'"\n\n# Your commands go here.\n`), text);
    assert(choices.includes(`odd <img src=x onerror=alert(1)> | "it's" (12 GiB)`), String(choices));
    assert(await page.getByText(`</script><script>alert(1)</script> | "quoted" & 'too'`).isVisible());
    assert.match((await follow(page, query({ mode: "interactive" }))).text, /--job-name='a<img [^']*"; date #'\\''' /);
    await follow(page, query({ gpu: hostile, time: hostile, reader: hostile }));
    assert.equal(await page.locator("article :is(img, script, b)").count(), 0);
  }));

test("without JavaScript, or without the module, each block still helps", async () => {
  const assertHelps = async (/** @type {Page} */ page) => {
    await page.getByText("sbatch --test-only").waitFor();
    const text = await page.locator("article").innerText();
    assert.match(text, /#SBATCH --partition=gpu\n.*--gres=gpu:1/s);
    assert.equal(await page.locator("article form:visible").count(), 0);
    return text;
  };
  await site.visit("", { ...PHONE, javaScriptEnabled: false }, async (page) => {
    assert.match(await assertHelps(page), /Live figures need JavaScript.*A100\s+gpu, long\s+24.*sinfo/s);
  });
  await site.visit("", { ...DESKTOP, expectedErrors: /Failed to load/ }, async (page) => {
    await page.route(/slurm\.wasm/, (route) => route.abort());
    await page.reload();
    assert.match(await assertHelps(page), /This form could not be loaded/);
    await assertAccessible(page);
  });
});

/**
 * A site that has only a job builder, for this cluster. It is gone once the test ends.
 * @param {import("node:test").TestContext} t
 * @param {string} cluster
 */
function builderFor(t, cluster) {
  return publishFiles(t, {
    "content/index.md": "# Builder\n\n{{ job_builder() }}\n",
    "data/clusters/only.yaml": cluster,
  });
}

test("prices a job, and offers preemptible and private partitions last", async (t) => {
  const cluster = `
billing: {unit: SU, price: $0.005}
nodes:
  few: {count: 1, cpus: 8, memory: 64G, gpus: {t4: 1}}
  many: {count: 9, cpus: 8, memory: 64G, gpus: {t4: 1}}
partitions:
  owned: {nodes: many, ownership: private}
  scavenge: {nodes: many, preemptible: true}
  gpu: {nodes: few, rates: {gpu_hour: 40}, description: For **most** jobs}
`;
  const priced = await builderFor(t, cluster);
  await priced.visit("", DESKTOP, async (page) => {
    const { choices } = await built(page);
    assert.deepEqual(choices, ["gpu T4 (16 GiB)", "scavenge T4 (16 GiB)", "owned T4 (16 GiB)"]);
    const text = await page.locator(".job-builder").innerText();
    assert.match(text, /at about 40 SU \(\$0\.20\) an hour/);
    assert.match(text, /For most jobs/);
  });
});

test("on a large cluster, answers once the reader stops typing", async (t) => {
  const partitions = Array.from({ length: 60 }, (_, at) => `  p${at}: {max_time: 4h}\n`).join("");
  const large = await builderFor(t, `partitions:\n${partitions}`);
  await large.visit("", DESKTOP, async (page) => {
    await page.clock.install();
    assert.equal((await built(page)).outcome, "60 ways to run this job");
    await page.clock.pauseAt(Date.now() + 60_000);
    await page.getByLabel("Time").pressSequentially("5h");
    assert.equal((await built(page)).outcome, "60 ways to run this job");
    await page.clock.resume();
    await page.getByText("No partition can run this job").waitFor();
  });
});
