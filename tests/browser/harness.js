// Builds a book with the real binary, serves it under a URL prefix, and opens it in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import querystring from "node:querystring";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import axe from "axe-core";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").BrowserContextOptions} Options */

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const FIXTURE = path.join(REPOSITORY, "tests/browser/book");
export const GRESBOOK = process.env.GRESBOOK ?? path.join(REPOSITORY, "target/debug/gresbook");
const PREFIX = "/docs/gpu/";

export const DESKTOP = { viewport: { width: 1360, height: 860 } };
export const PHONE = { viewport: { width: 375, height: 720 }, hasTouch: true };
/** @type {[string, Options][]} */
export const SCREENS = [
  ["desktop, light", { ...DESKTOP, colorScheme: "light" }],
  ["desktop, dark", { ...DESKTOP, colorScheme: "dark" }],
  ["phone, light", { ...PHONE, colorScheme: "light" }],
  ["phone, dark", { ...PHONE, colorScheme: "dark" }],
];

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * @param {string} name
 * @param {string} variable of the environment, which may name the program instead
 */
export function findProgram(name, variable) {
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, name));
  const program = process.env[variable] ?? onPath.find((candidate) => fs.existsSync(candidate));
  assert(program, `put ${name} on PATH, or name it in ${variable}`);
  return program;
}

/** @param {import("playwright-core").LaunchOptions} options */
export function launch(options = {}) {
  return chromium.launch({
    executablePath: findProgram("chromium", "CHROMIUM"),
    args: ["--disable-gpu", "--disable-quic"],
    ...options,
  });
}

/**
 * A site of these files, which is gone once the test ends.
 * @param {import("node:test").TestContext} context
 * @param {Record<string, string>} files
 */
export async function publishFiles(context, files) {
  const book = fs.mkdtempSync(path.join(os.tmpdir(), "gresbook-"));
  context.after(() => fs.rmSync(book, { recursive: true }));
  for (const [name, text] of Object.entries({ "book.toml": '[book]\ntitle = "Small guide"\n', ...files })) {
    fs.mkdirSync(path.dirname(path.join(book, name)), { recursive: true });
    fs.writeFileSync(path.join(book, name), text);
  }
  const site = await publish(book);
  context.after(site.close);
  return site;
}

/** @param {string} book */
export async function publish(book) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "gresbook-"));
  const folder = path.join(scratch, "site");
  execFileSync(GRESBOOK, ["build", "--book", book, "--out", folder], { stdio: "pipe" });

  /** Every answer so far, with its size once gzipped. @type {{ url: string, bytes: number }[]} */
  const served = [];
  const server = http.createServer((request, response) => {
    const url = querystring.unescape(new URL(request.url ?? "", "http://localhost").pathname);
    const file = path.join(folder, url.slice(PREFIX.length), url.endsWith("/") ? "index.html" : "");
    const found = url.startsWith(PREFIX) && fs.statSync(file, { throwIfNoEntry: false })?.isFile();
    const body = fs.readFileSync(found ? file : path.join(folder, "404.html"));
    served.push({ url, bytes: gzipSync(body).length });
    response.writeHead(found ? 200 : 404, {
      "content-type": TYPES[found ? path.extname(file) : ".html"] ?? "text/plain",
    });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
  const browser = await launch();

  return {
    folder,
    served,
    url: origin + PREFIX,

    /**
     * Opens a page for a new reader, and fails on a console error or a request that leaves the site.
     * @param {string} address from the top of the site
     * @param {Options & { expectedErrors?: RegExp }} options
     * @param {(page: Page) => Promise<void>} use
     */
    async visit(address, { expectedErrors, ...options }, use) {
      const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
      context.setDefaultTimeout(10_000);
      /** @type {string[]} */
      const problems = [];
      context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
      context.on("weberror", (error) => problems.push(String(error.error())));
      await context.route(
        (url) => url.origin !== origin,
        (route) => {
          problems.push(`requested ${route.request().url()}`);
          return route.abort();
        },
      );
      try {
        const page = await context.newPage();
        await page.goto(origin + PREFIX + address);
        await use(page);
      } finally {
        await context.close();
      }
      assert.deepEqual(
        problems.filter((problem) => !expectedErrors?.test(problem)),
        [],
      );
    },

    /**
     * Fails if the page loads more than 30 KB of gzipped CSS and JavaScript.
     * @param {string} address
     * @param {import("node:test").TestContext} context
     */
    async assertLight(address, context) {
      served.length = 0;
      await this.visit(address, DESKTOP, async () => {});
      const bytes = served.filter(({ url }) => /\.(css|js)$/.test(url)).reduce((sum, file) => sum + file.bytes, 0);
      context.diagnostic(`${bytes} bytes`);
      assert(bytes > 0 && bytes <= 30_000, `${bytes} bytes`);
    },

    async close() {
      await browser.close();
      server.close();
      fs.rmSync(scratch, { recursive: true });
    },
  };
}

/**
 * Fails on any WCAG 2.2 A or AA violation that axe-core finds, and when the page scrolls sideways.
 * @param {Page} page
 */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const violations = await page.evaluate(async () => {
    const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
    const results = await /** @type {typeof axe} */ (Reflect.get(window, "axe")).run({
      runOnly,
      resultTypes: ["violations"],
    });
    return results.violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
  });
  assert.deepEqual(violations, [], `${page.url()}\n${violations.join("\n")}`);
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${page.url()} is too wide`);
}

/**
 * Searches from the keyboard, and gives each result's heading once the results and the first excerpt are in.
 * @param {Page} page
 * @param {string} query
 * @param {number} delay between keys, in milliseconds
 */
export async function search(page, query, delay = 0) {
  await page.keyboard.press("Control+k");
  await page.keyboard.type(query, { delay });
  await page.waitForFunction((typed) => {
    const excerpt = document.querySelector(".excerpt");
    return document.querySelector("dialog")?.dataset.query === typed && (!excerpt || excerpt.hasChildNodes());
  }, query);
  return page.locator("[role=option] strong").allTextContents();
}

/**
 * Presses the copy button of the block with this number, and gives what it copied.
 * @param {Page} page
 * @param {number} block
 */
export async function copy(page, block) {
  const button = page.getByRole("button", { name: "Copy" }).nth(block);
  await button.click();
  await button.and(page.locator(".done")).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}
