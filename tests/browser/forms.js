// What the tests of the three forms share.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { GRESBOOK, REPOSITORY, publish } from "./harness.js";

export const FORMS = path.join(REPOSITORY, "tests/browser/forms");
export const LAB = path.join(REPOSITORY, "tests/lab");
export const CEDAR = path.join(LAB, "filters/cedar");

/**
 * @param {number} free
 * @param {number} busy
 */
export function counts(free, busy, unavailable = 0) {
  return { free, busy, unavailable };
}

/**
 * A snapshot that was taken without the book, and so knows the hidden partition too.
 * @param {number} age in seconds
 */
export function snapshotOfElm(age, freeH100 = 0) {
  const usage = (/** @type {Record<string, ReturnType<typeof counts>>} */ types) => ({
    nodes: counts(2, 7),
    gpus: counts(0, 0),
    gpu_types: Object.fromEntries(Object.entries(types).map(([type, gpus]) => [type, { nodes: counts(0, 1), gpus }])),
  });
  const gpu = { a100: counts(5, 15, 4), h100: counts(freeH100, 8 - freeH100) };
  const [odd, hidden] = [{ odd: counts(1, 0) }, { secretgpu: counts(1, 0) }];
  return {
    format: 1,
    cluster: "elm",
    taken: Math.floor(Date.now() / 1000) - age,
    total: usage({ ...gpu, ...odd, ...hidden }),
    partitions: {
      cpu: usage({}),
      gpu: usage(gpu),
      long: usage({ a100: counts(1, 3) }),
      odd: usage(odd),
      secret_partition: usage(hidden),
    },
  };
}

/**
 * @param {{ folder: string }} site
 * @param {unknown} snapshot text is written as it is, and `undefined` removes the file
 */
export function writeSnapshot({ folder }, snapshot, cluster = "elm") {
  const file = path.join(folder, "status", `${cluster}.json`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  if (snapshot === undefined) fs.rmSync(file, { force: true });
  else fs.writeFileSync(file, typeof snapshot === "string" ? snapshot : JSON.stringify(snapshot));
}

/** Publishes the forms' book, with a snapshot of each cluster. */
export async function publishForms() {
  const site = await publish(FORMS);
  for (const cluster of ["elm", "yew"]) writeSnapshot(site, { ...snapshotOfElm(0), cluster }, cluster);
  return site;
}

/**
 * Puts a cluster of a book behind the submit filter of the lab's cedar.
 * @param {string} book
 * @param {string} cluster
 * @param {boolean} isPublished
 */
export function addFilter(book, cluster, isPublished) {
  for (const file of ["job_submit.lua", "tres.lua"]) fs.cpSync(path.join(CEDAR, file), path.join(book, file));
  const facts = `site: {submit_filter: job_submit.lua, filter: {publish: ${isPublished}}}\n`;
  fs.writeFileSync(path.join(book, `data/clusters/${cluster}.yaml`), facts);
}

/**
 * A book with a page for each cluster, which holds one directive. The clusters are imported as alice sees them.
 * @param {string} directive
 * @param {Record<string, string[]>} clusters where `import slurm` is to read each
 */
export function importedBook(directive, clusters) {
  const book = fs.mkdtempSync(path.join(os.tmpdir(), "gresbook-book-"));
  fs.mkdirSync(path.join(book, "content"));
  fs.writeFileSync(path.join(book, "book.toml"), '[book]\ntitle = "Lab"\n');
  for (const [name, source] of Object.entries(clusters)) {
    const words = ["import", "slurm", "--book", book, "--cluster", name, "--user", "alice", ...source];
    execFileSync(GRESBOOK, words, { stdio: "pipe" });
    fs.writeFileSync(path.join(book, `content/${name}.md`), `# ${name}\n\n{{ ${directive}(cluster="${name}") }}\n`);
  }
  return book;
}
