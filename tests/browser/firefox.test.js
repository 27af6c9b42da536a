// A reader's main paths in Firefox. Playwright drives only its own build of it, so these use Puppeteer.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import puppeteer from "puppeteer-core";

import { publishForms } from "./forms.js";
import { FIXTURE, findProgram, publish } from "./harness.js";

const [site, forms] = [await publish(FIXTURE), await publishForms()];
const firefox = await puppeteer.launch({ browser: "firefox", executablePath: findProgram("firefox-esr", "FIREFOX") });
after(() => Promise.all([firefox.close(), site.close(), forms.close()]));

/**
 * Opens a page for a new reader, and fails on an exception there.
 * @param {string} url
 * @param {(page: import("puppeteer-core").Page, shows: (selector: string, text: string) => Promise<unknown>) => Promise<void>} use
 */
async function visit(url, use) {
  const context = await firefox.createBrowserContext();
  const page = await context.newPage();
  /** @type {unknown[]} */
  const exceptions = [];
  page.on("pageerror", (error) => exceptions.push(error));
  await page.setViewport({ width: 1360, height: 860 });
  await page.goto(url);
  await use(page, (selector, text) =>
    page.waitForFunction(
      (own, wanted) =>
        [...document.querySelectorAll(own)].some(
          (found) => found.checkVisibility() && found.textContent?.includes(wanted),
        ),
      {},
      selector,
      text,
    ),
  );
  await context.close();
  assert.deepEqual(exceptions, []);
}

test("search leads to a match in a shut tab", () =>
  visit(site.url, async (page, shows) => {
    await page.keyboard.press("/");
    await page.keyboard.type("conda");
    await shows("dialog[data-query=conda] .excerpt mark", "conda");
    await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
    await shows("article mark", "conda");
  }));

test("a tab, the scheme, an account and a sort are kept", () =>
  visit(`${site.url}jobs/scripts/`, async (page, shows) => {
    await page.click("pre .placeholder");
    await page.keyboard.type("p1");
    await page.click(".scheme-switch");
    await page.goto(`${site.url}jobs/`);
    await page.click("[role=tab]:last-child");
    await page.goto(`${site.url}blocks/`);
    await shows("[data-scheme=dark] p", "Blocks with tf.");
    await page.goto(`${site.url}jobs/queue/`);
    await shows("pre", "sacct --account=p1");
    await page.goto(`${site.url}tables/`);
    await page.click("table:not(.generated) .sort");
    await page.reload();
    await shows("table:not(.generated) tbody tr:first-child", "archive");
  }));

test("the figures show, the builder offers a way out, and the checker mends", () =>
  visit(`${forms.url}?gpus=12`, async (page, shows) => {
    await shows(".availability", "5 of 24");
    await page.locator(".instead button").click();
    await shows(".job-builder pre", "--nodes=2");
    await page.type("[name=script]", "#!/bin/bash\n#SBATCH -p gpu -G 1 -t 9-0\n");
    await page.locator(".mended button").click();
    await shows(".script-checker .outcome", "would run this");
  }));
