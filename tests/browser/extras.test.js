// Material's daily features in a native book, and a site that was made for Material.

import assert from "node:assert/strict";
import path from "node:path";
import { after, test } from "node:test";

import { DESKTOP, FIXTURE, PHONE, REPOSITORY, SCREENS, assertAccessible, copy, publish } from "./harness.js";

/** @typedef {import("playwright-core").Locator} Locator */

const site = await publish(FIXTURE);
const material = await publish(path.join(REPOSITORY, "tests/browser/material"));
after(site.close);
after(material.close);

/**
 * @param {Locator} found
 * @param {string} property
 */
const style = (found, property) =>
  found.evaluate((element, name) => getComputedStyle(element).getPropertyValue(name), property);

for (const [name, screen] of SCREENS) {
  test(`images and diagrams follow the switch, and everything is accessible (${name})`, () =>
    site.visit("extras/", screen, async (page) => {
      await page.locator(".diagram svg").nth(1).waitFor({ state: "attached", timeout: 60_000 });
      for (const scheme of screen.colorScheme === "dark" ? ["dark", "light"] : ["light", "dark"]) {
        const image = page.getByRole("img", { name: /^For / });
        assert.equal(await image.getAttribute("alt"), `For ${scheme}`);
        assert.equal((await image.boundingBox())?.height, 20);
        const label = (/** @type {string} */ text) => page.locator(".diagram p:visible", { hasText: text });
        const isDarkText = async (/** @type {string} */ text) =>
          Number((await style(label(text), "color")).match(/\d+/)) < 128;
        // The author gave Queue a pale box.
        assert.deepEqual([await isDarkText("Login"), await isDarkText("Queue")], [scheme === "light", true]);
        await assertAccessible(page);
        await page.getByRole("button", { name: "Dark mode" }).click();
      }
    }));
}

test("neither the button nor a selection copies line numbers", () =>
  site.visit("extras/", DESKTOP, async (page) => {
    const copied = await copy(page, 0);
    assert.match(copied, /^text = """one\ntwo"""\nprint\(.*\)$/);
    const selected = await page.locator("pre > code.language-python").evaluate((code) => {
      getSelection()?.selectAllChildren(code);
      return getSelection()?.toString();
    });
    assert.equal(selected?.trimEnd(), copied);
    assert.equal(await copy(page, 1), "squeue --me\nscancel --account=<account> 17");
    assert.equal(await page.locator(".code:has(.no-copy) button").count(), 0);
  }));

test("a footnote leads there and back, and icons have their sizes and names", () =>
  site.visit("extras/", PHONE, async (page) => {
    await page.locator(".footnote-ref").click();
    assert.match(await page.locator(":target").innerText(), /For its turn.\s+Or for a node/);
    await page.getByRole("link", { name: "Back to reference 1" }).click();
    assert.equal(await page.locator(":target").innerText(), "1");
    const icon = await page.getByRole("link", { name: "github" }).locator("svg").boundingBox();
    assert(icon && icon.width > 12 && icon.width < 24, JSON.stringify(icon));
    assert.equal(await page.getByRole("tab", { name: "Linux" }).locator("svg").count(), 1);
  }));

test("a site for Material keeps its colours and its own styles, in each scheme", () =>
  material.visit("", DESKTOP, async (page) => {
    const [header, own] = [page.locator("header"), page.locator(".own")];
    const look = () =>
      Promise.all([style(header, "background-color"), style(own, "font-size"), style(own, "font-weight")]);
    assert.deepEqual(await look(), ["rgb(140, 21, 21)", "14px", "400"]);
    assert.equal(await style(page.locator("article"), "font-size"), "16px");
    await page.getByText("Folded").click();
    await assertAccessible(page);
    await page.getByRole("button", { name: "Dark mode" }).click();
    assert.deepEqual(await look(), ["rgb(255, 193, 7)", "14px", "700"]);
    await assertAccessible(page);
  }));

test("its pages too load at most 30 KB of gzipped CSS and JavaScript", (context) => material.assertLight("", context));
