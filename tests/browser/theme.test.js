// Each feature of the theme, as a reader uses it, on every kind of screen.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, describe, test } from "node:test";

import { DESKTOP, FIXTURE, SCREENS, assertAccessible, copy, publish } from "./harness.js";

/** @typedef {import("./harness.js").Page} Page */

const site = await publish(FIXTURE);
after(site.close);

/** @param {Page} page */
const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
const [LIGHT, DARK] = ["rgb(255, 255, 255)", "rgb(20, 23, 28)"];

/**
 * @param {Page} page
 * @param {string} name of the button that opens the panel where there is no room for it
 */
async function openDrawer(page, name) {
  const button = page.getByRole("button", { name, exact: true });
  if (await button.isVisible()) await button.click();
}

for (const [name, screen] of SCREENS) {
  describe(name, () => {
    test("every kind of block is accessible", () =>
      site.visit("blocks/", screen, async (page) => {
        await page.locator("summary").click();
        await assertAccessible(page);
        await page.goto(`${site.url}tables/`);
        await assertAccessible(page);
        await page.goto(`${site.url}jobs/scripts/`);
        assert.match(await page.locator(".checked").first().innerText(), /Checked against fir/i);
        await page.locator(".placeholder").first().click();
        await assertAccessible(page);
        await openDrawer(page, "Menu");
        await assertAccessible(page);
      }));

    test("the sidebar, the page's contents and next lead on; the switch outlasts the page", () =>
      site.visit("", screen, async (page) => {
        const [own, other] = screen.colorScheme === "dark" ? [DARK, LIGHT] : [LIGHT, DARK];
        assert.equal(await background(page), own);
        await page.getByRole("button", { name: "Dark mode" }).click();
        await openDrawer(page, "Menu");
        await page.getByRole("navigation", { name: "Site" }).getByRole("link", { name: "Blocks" }).click();
        await page.waitForURL("**/blocks/");
        assert.equal(await background(page), other);
        assert.equal(await page.locator("[aria-current=page]").textContent(), "Blocks");

        await openDrawer(page, "On this page");
        await page.locator(".contents").getByRole("link", { name: "Folding" }).click();
        await page.locator(".contents [aria-current]", { hasText: "Folding" }).waitFor({ state: "attached" });
        await page.getByRole("link", { name: "Next Tables" }).click();
        await page.waitForURL("**/tables/");
        await openDrawer(page, "Menu");
        await page.getByRole("link", { name: "Welcome" }).click();
        await page.waitForURL(site.url);
      }));

    test("a placeholder is filled in once, and copying leaves out prompts and output", () =>
      site.visit("jobs/scripts/", screen, async (page) => {
        await page.getByRole("button", { name: "Fill in" }).nth(1).click();
        await page.getByRole("textbox", { name: "Account" }).fill("<b>p1");
        await page.getByRole("textbox", { name: "Project" }).fill("ice");
        await page.getByRole("textbox", { name: "File" }).fill("a.txt");
        const script = `#!/bin/bash\n#SBATCH --account=<b>p1\n#SBATCH --gres=gpu:a100:2   # two cards\n##SBATCH --exclusive\n\necho "$SLURM_JOB_ID"`;
        assert.equal(await copy(page, 0), script);
        assert.match(
          await copy(page, 1),
          /^srun --account=<b>p1 --gpus=1 \\\n {2}nvidia-smi\nls \/projects\/ice\/a.txt \S+$/,
        );
        assert.equal(await page.locator(".language-cuda .placeholder").count(), 0);

        const [download] = await Promise.all([page.waitForEvent("download"), page.getByTitle("Download").click()]);
        assert.equal(download.suggestedFilename(), "train.sh");
        assert.equal(fs.readFileSync(await download.path(), "utf8"), `${script}\n`);

        await page.goto(`${site.url}jobs/queue/`);
        assert.equal(await copy(page, 0), "sacct --account=<b>p1 > <file>");
      }));

    test("tabs nest, follow the keyboard and stay in step across pages", () =>
      site.visit("blocks/", screen, async (page) => {
        await page.getByRole("tab", { name: "conda" }).click();
        assert.deepEqual(await page.locator("pre:visible").allTextContents(), ["conda install pytorch\n"]);
        await page.getByRole("tab", { name: "PyTorch" }).press("ArrowRight");
        assert.equal(await page.locator("pre:visible").count(), 0);
        await page.goto(`${site.url}jobs/`);
        assert.deepEqual(await page.locator(".tab p:visible").allTextContents(), ["Jobs with tf."]);
      }));

    test("tables sort by quantity, and a description stays text", () =>
      site.visit("tables/", screen, async (page) => {
        const [partitions, byHand] = [page.locator("table").first(), page.locator("table").last()];
        await partitions.getByRole("button", { name: /time/i }).click();
        assert.match((await partitions.locator("tbody th").allTextContents()).join(), /^short.*gpu.*long/);
        assert.match(await partitions.innerText(), /<script>alert\(1\)<\/script> \| "double" 'single' <img src=x>/);
        assert.equal(await partitions.evaluate((table) => table.scrollWidth <= innerWidth), true);

        for (const order of ["home work scratch archive", "scratch work home archive", "home scratch archive work"]) {
          await byHand.getByRole("button", { name: "Size" }).click();
          assert.equal((await byHand.locator("td:first-child").allTextContents()).join(" "), order);
        }
      }));

    test("the 404 page finds its way home from any depth", () =>
      site.visit("a/b/the-queue/", { ...screen, expectedErrors: /status of 404/ }, async (page) => {
        await page.locator('[href*="/docs/gpu/?"]').waitFor();
        await assertAccessible(page);
        await page.getByRole("link", { name: "Search for it" }).click();
        await page
          .getByRole("option", { name: /The queue/ })
          .first()
          .waitFor();
      }));
  });
}

for (const [name, screen] of SCREENS.filter(([, { colorScheme }]) => colorScheme === "light")) {
  test(`without JavaScript everything can be read (${name})`, () =>
    site.visit("blocks/", { ...screen, javaScriptEnabled: false }, async (page) => {
      for (const text of ["Blocks with torch.", "conda install", "Blocks with tf.", "TensorFlow"]) {
        assert(await page.getByText(text).isVisible(), text);
      }
      assert.equal(await page.getByRole("button", { name: /Search|Dark/ }).count(), 0);
      await openDrawer(page, "Menu");
      await page.getByRole("link", { name: "Tables", exact: true }).click();
      await page.getByText("Slow work").waitFor();
    }));
}

test("a stored scheme applies before the theme's script has loaded", () =>
  site.visit("", DESKTOP, async (page) => {
    await page.getByRole("button", { name: "Dark mode" }).click();
    await page.route("**/*.js?*", (route) => route.fulfill({ contentType: "text/javascript" }));
    await page.reload();
    assert.equal(await page.locator(".scheme-switch").getAttribute("aria-pressed"), null);
    assert.equal(await background(page), DARK);
  }));

test("every tab shows when the theme's script cannot be loaded", () =>
  site.visit("", { ...DESKTOP, expectedErrors: /ERR_FAILED/ }, async (page) => {
    await page.route("**/*.js?*", (route) => route.abort());
    await page.goto(`${site.url}jobs/`);
    await page.getByText("Jobs with tf.").waitFor();
  }));

test("a link opens the tab and the folding block that hold its target", () =>
  site.visit("blocks/#in-second", DESKTOP, (page) => page.getByText("Second.").waitFor()));

test("the 404 page takes a bare percent sign as it is", () =>
  site.visit("100%-off/", { ...DESKTOP, expectedErrors: /status of 404/ }, (page) =>
    page.locator('[href$="?search=100%25+off"]').waitFor(),
  ));

test("a redirect keeps the anchor", () =>
  site.visit("old/queue/#checkpoint", DESKTOP, (page) => page.waitForURL(`${site.url}jobs/queue/#checkpoint`)));

test("the centre's settings reach a deep page", () =>
  site.visit("jobs/scripts/", DESKTOP, async (page) => {
    assert.equal(await page.locator("header img").evaluate((logo) => Reflect.get(logo, "naturalWidth") > 0), true);
    const header = await page.locator("header").evaluate((bar) => getComputedStyle(bar).backgroundColor);
    assert.equal(header, "rgb(39, 51, 107)");
    assert.equal(await page.locator("meta[name=centre-analytics]").getAttribute("content"), "../../count");
    const edit = await page.getByRole("link", { name: "Edit this page" }).getAttribute("href");
    assert.equal(edit, "https://git.example.org/guide/edit/main/content/jobs/scripts.md");
    assert.match(await page.locator("footer").innerText(), /Run by the test centre/);
    await page.getByRole("link", { name: "waiting" }).click();
    await page.waitForURL(`${site.url}jobs/queue/#why-a-job-is-pending`);
  }));

test("on paper: no frame, dark on white, with every tab and fold", () =>
  site.visit("blocks/", { ...DESKTOP, colorScheme: "dark" }, async (page) => {
    await page.emulateMedia({ media: "print" });
    assert.equal(await background(page), LIGHT);
    assert.equal(await page.locator("nav:visible, button:visible").count(), 0);
    for (const text of ["Blocks with tf.", "Second."]) {
      assert(await page.getByText(text).evaluate((found) => found.checkVisibility()), text);
    }
  }));

test("an ordinary page loads at most 30 KB of gzipped CSS and JavaScript", (context) =>
  site.assertLight("jobs/scripts/", context));
