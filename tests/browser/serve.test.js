// Watch mode as an author sees it: the page follows edits, keeps its place, and shows problems.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";

import { DESKTOP, GRESBOOK, launch } from "./harness.js";

/** @param {string} ending */
const page = (ending) => `# Home

${"A paragraph.\n\n".repeat(60)}
=== "One"
    First tab.

=== "Two"
    ??? note "Folded"
        ${ending}

${"More.\n\n".repeat(60)}`;

/**
 * Opens the preview of a book, whose home page `save` writes.
 * @param {import("node:test").TestContext} context
 * @param {Record<string, string>} files
 */
async function preview(context, files) {
  const book = fs.mkdtempSync(path.join(os.tmpdir(), "gresbook-"));
  const write = (/** @type {string} */ name, /** @type {string} */ text) => {
    fs.mkdirSync(path.dirname(path.join(book, name)), { recursive: true });
    fs.writeFileSync(path.join(book, name), text);
  };
  for (const [name, text] of Object.entries({ "book.toml": "[book]\ntitle = 'T'", ...files })) write(name, text);
  const server = spawn(GRESBOOK, ["serve", "--port", "0", "--book", book], { stdio: ["ignore", "pipe", "ignore"] });
  const browser = await launch();
  /** @type {Error[]} */
  const errors = [];
  context.after(async () => {
    server.kill();
    await browser.close();
    fs.rmSync(book, { recursive: true });
    assert.deepEqual(errors, []);
  });
  let printed = "";
  server.stdout.on("data", (chunk) => (printed += chunk));
  while (!printed.includes("Serving on ")) await once(server.stdout, "data");

  const tab = await browser.newPage(DESKTOP);
  tab.on("pageerror", (error) => errors.push(error));
  await tab.goto(printed.split("Serving on ")[1].trim());
  const save = (/** @type {string} */ text) => write("content/index.md", text);
  return {
    tab,
    server,
    write,
    save,
    problems: tab.locator("#gresbook-problems pre"),
    headline: tab.locator("#gresbook-problems summary"),
  };
}

test("the browser follows edits, keeps its place, and shows problems until they are fixed", async (context) => {
  const { tab, save, problems } = await preview(context, { "content/index.md": page("Before.") });
  await tab.getByRole("tab", { name: "Two" }).click();
  await tab.getByText("Folded").click();
  const place = await tab.evaluate(() => scrollY);
  assert(place > 500);

  save(page("After."));
  await tab.getByText("After.").waitFor();
  assert.equal(await tab.evaluate(() => scrollY), place);

  save(page("Still writing. [<img src=x alt=y>](gone.md)"));
  await problems.getByText("link/missing-page").waitFor();
  assert.match((await problems.textContent()) ?? "", /\[<img src=x alt=y>\]\(gone\.md\)/);
  await tab.locator("article").getByText("Still writing.").waitFor();

  save(page("Mended."));
  await tab.getByText("Mended.").waitFor();
  assert.equal(await problems.count(), 0);
});

test("the same tab stays chosen, and a fold that the author has not touched follows the page", async (context) => {
  const { tab, save } = await preview(context, { "content/index.md": page("Inside.") });
  await tab.getByRole("tab", { name: "Two" }).click();
  save(page("Inside.").replace('=== "One"', '=== "Zero"\n    New.\n\n=== "One"').replace("???", "???+"));
  await tab.getByRole("tab", { name: "Zero" }).waitFor();
  await tab.getByText("Inside.").waitFor();
});

test("this page's problems come first, and a panel that is shut stays so until there is a new one", async (context) => {
  const old = Array.from({ length: 55 }, (_, at) => `[a](gone${at}.md)\n\n`).join("");
  const { tab, save, write, problems, headline } = await preview(context, {
    "content/a.md": old,
    "content/index.md": "[b](own.md)",
  });
  assert.match(await problems.innerText(), /^[^\n]*own\.md/);
  await headline.click();
  save("More words. [b](own.md)");
  await tab.locator("article").getByText("More words.").waitFor();
  await headline.waitFor();
  assert(await problems.isHidden());
  write("content/z.md", "[c](new.md)");
  await problems.getByText("new.md").waitFor();
  assert.match(await problems.innerText(), /own\.md.*new\.md.*gone0\.md/s);
});

test("a page says when it is old, and when the server has stopped", async (context) => {
  const { server, write, headline } = await preview(context, { "content/index.md": "# Home" });
  write("book.toml", "[book");
  await headline.getByText("This page is old").waitFor();
  server.kill();
  await headline.getByText("server has stopped").waitFor();
});

test("after a lower limit, a page has the new figure, and its failing script has no mark", async (context) => {
  const limit = (/** @type {string} */ time) =>
    `nodes: {c: {count: 1, cpus: 4}}\npartitions: {cpu: {nodes: c, default: true, max_time: ${time}}}`;
  const text = "Up to {{ cluster.partitions.cpu.max_time }}.\n\n```bash\n#!/bin/bash\n#SBATCH -t 36:00:00\ndate\n```\n";
  const { tab, write, problems } = await preview(context, {
    "content/index.md": text,
    "data/clusters/c.yaml": limit("2d"),
  });
  await tab.locator(".checked").waitFor();
  write("data/clusters/c.yaml", limit("1d"));
  await problems.getByText("slurm/time-limit").waitFor();
  await tab.getByText("Up to 1 day.").waitFor();
  assert.equal(await tab.locator(".checked").count(), 0);
});
