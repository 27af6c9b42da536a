// Real Slurm starts what job_builder() emits. This needs root and Slurm's daemons: see tests/lab/README.md.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { describe, test } from "node:test";
import { promisify } from "node:util";

import { CEDAR, LAB, addFilter, importedBook } from "./forms.js";
import { DESKTOP, REPOSITORY, publish } from "./harness.js";

const SCRIPT = path.join(LAB, "lab.sh");
const NAME = `it's "a" \\ #1; date`;
const NEEDS = [
  "gpus=0",
  "gpus=1&time=max",
  "gpus=2&gpu-memory=35&time=3h",
  "gpus=3&nodes=2",
  "gpus=8",
  `cpus=2&memory=4&tasks=2&name=${encodeURIComponent(NAME)}`,
  `mode=interactive&gpu-memory=20&name=${encodeURIComponent(NAME)}`,
  "mode=interactive&gpus=2&nodes=2",
];
const REPORT = 'echo "started $SLURM_JOB_PARTITION $SLURM_JOB_NAME"';

/**
 * Every script and command that the builder offers for those needs, and for each type of GPU.
 * @param {import("./harness.js").Page} page
 */
async function everyRequest(page) {
  const types = await page
    .locator("[name=gpu] option")
    .evaluateAll((all) => all.map((one) => one.getAttribute("value")));
  /** @type {Set<string>} */
  const requests = new Set();
  for (const query of [...NEEDS, ...types.map((type) => `gpu=${type}`)]) {
    await page.goto(new URL(`?${query}`, page.url()).href);
    await page.locator(".outcome:is(.good, .bad)").waitFor();
    for (const choice of await page.locator("[name=on]").all()) {
      await choice.dispatchEvent("click");
      requests.add((await page.locator(".request pre:visible").textContent()) ?? "");
    }
  }
  return [...requests];
}

/**
 * What the builder offers in place of seeded requests that no partition can run.
 * @param {import("./harness.js").Page} page
 */
async function offeredInstead(page) {
  let seed = 18;
  const pick = (/** @type {(string | number | null)[]} */ values) =>
    values[(seed = (seed * 48271) % 0x7fffffff) % values.length];
  const types = await page
    .locator("[name=gpu] option")
    .evaluateAll((all) => all.map((one) => one.getAttribute("value")));
  /** @type {Set<string>} */
  const requests = new Set();
  for (let round = 0; round < 16; round++) {
    const amounts = `gpus=${pick([1, 3, 9, 16, 64])}&time=${pick(["", "3d", "10d", "400d"])}&cpus=${pick(["", "", 500])}`;
    const query = `?${amounts}&memory=${pick(["", "", 9000])}&nodes=${pick(["", "", 40])}&gpu=${pick(types)}`;
    await page.goto(new URL(query, page.url()).href);
    if ((await page.locator(".outcome:is(.good, .bad)").innerText()) !== "No partition can run this job") continue;
    await page.locator(".instead button").first().click({ timeout: 120_000 });
    requests.add((await page.locator(".request pre:visible").textContent()) ?? "");
  }
  assert(requests.size >= 5, `only ${requests.size} offers`);
  return [...requests];
}

/**
 * Submits a request as alice, waits for it to end, and gives what its job printed.
 * @param {string} state
 * @param {string} request
 */
async function submit(state, request) {
  const cwd = path.join(state, "home");
  const isScript = request.startsWith("#!");
  // `sbatch --wait` looks only every few seconds.
  const batch = "out=$(mktemp); sbatch -Q -o $out job.sh && until [ -s $out ]; do sleep 0.05; done && cat $out";
  const command = request
    .trim()
    .replace("--pty bash", "bash")
    .replace(/^salloc.*/s, "$& bash");
  fs.writeFileSync(path.join(cwd, "job.sh"), isScript ? `${request}${REPORT}\n` : `${REPORT}\n`);
  const words = ["run", state, "timeout", "60", "bash", "-c", isScript ? batch : `${command} job.sh`];
  const { stdout } = await promisify(execFile)(SCRIPT, words, { cwd }).catch((error) =>
    assert.fail(`${request}\n${error}`),
  );
  return stdout;
}

// A lab spends most of its time waiting.
describe("real Slurm", { concurrency: true }, () => {
  for (const cluster of ["birch", "alder", "larch", "cedar"]) {
    test(`${cluster} starts every request`, async (context) => {
      const state = fs.mkdtempSync(path.join(os.tmpdir(), "gresbook-lab-"));
      fs.chmodSync(state, 0o755);
      context.after(() => {
        execFileSync(SCRIPT, ["down", state]);
        fs.rmSync(state, { recursive: true, force: true, maxRetries: 5 });
      });
      const folder = cluster === "cedar" ? CEDAR : path.join(LAB, "clusters", cluster);
      await promisify(execFile)(SCRIPT, ["up", folder, state]);
      const book = importedBook("job_builder", { [cluster]: ["--via", `env -C / '${SCRIPT}' run '${state}'`] });
      // The shipped guide says which GPUs its clusters have, and how much memory.
      const written = `data/clusters/${cluster}.yaml`;
      if (fs.existsSync(path.join(REPOSITORY, written)))
        fs.cpSync(path.join(REPOSITORY, written), path.join(book, written));
      if (folder === CEDAR) addFilter(book, cluster, true);
      const site = await publish(book);
      context.after(() => site.close().then(() => fs.rmSync(book, { recursive: true })));

      await site.visit(`${cluster}/`, DESKTOP, async (page) => {
        const requests = [...(await everyRequest(page)), ...(await offeredInstead(page))];
        assert(requests.length >= 12, `only ${requests.length} requests`);
        for (const request of requests) {
          const partition = request.match(/--partition=(\S+)/)?.[1];
          const expected = `started ${partition} ${request.includes("--job-name") ? NAME : ""}`;
          const printed = await submit(state, request);
          assert(printed.startsWith(expected), `${request}\nprinted ${printed}`);
        }
        context.diagnostic(`${requests.length} requests started`);
      });
    });
  }
});
