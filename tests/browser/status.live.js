// What happens on a real Slurm reaches a page that stays open. This needs root and Slurm's daemons: see tests/lab/README.md.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { LAB, importedBook } from "./forms.js";
import { DESKTOP, GRESBOOK, publish } from "./harness.js";

const SCRIPT = path.join(LAB, "lab.sh");

test("queued jobs, finished jobs and a reservation each reach an open page", async (context) => {
  const lab = fs.mkdtempSync(path.join(os.tmpdir(), "gresbook-lab-"));
  fs.chmodSync(lab, 0o755);
  context.after(() => {
    execFileSync(SCRIPT, ["down", lab]);
    fs.rmSync(lab, { recursive: true, force: true, maxRetries: 5 });
  });
  execFileSync(SCRIPT, ["up", path.join(LAB, "clusters/birch"), lab]);
  const run = (/** @type {string} */ command, LAB_USER = "alice") => {
    const options = { cwd: path.join(lab, "home"), env: { ...process.env, LAB_USER } };
    return String(execFileSync(SCRIPT, ["run", lab, "sh", "-ec", command], options));
  };
  const until = async (/** @type {string} */ command, /** @type {number} */ lines) => {
    for (let tries = 0; Number(run(`${command} | wc -l`)) !== lines; tries++) {
      assert(tries < 300, `${command} never printed ${lines} lines`);
      await sleep(300);
    }
  };
  const via = ["--via", `env -C / '${SCRIPT}' run '${lab}'`];
  const book = importedBook("availability", { birch: via });
  fs.appendFileSync(path.join(book, "book.toml"), '[status]\nurl = "status/{cluster}.json"\nstale_after = "1h"\n');
  const site = await publish(book);
  context.after(() => site.close().then(() => fs.rmSync(book, { recursive: true })));

  const [out, state] = ["birch.json", ".birch.json.state"].map((name) => path.join(site.folder, "status", name));
  const status = () => {
    execFileSync(GRESBOOK, ["status", "--book", book, "--cluster", "birch", "--out", out, ...via]);
    for (const file of [out, state]) assert.doesNotMatch(fs.readFileSync(file, "utf8"), /zq|alice|root|p3001|b1042/);
  };
  status();
  await site.visit("birch/", DESKTOP, async (page) => {
    await page.clock.install();
    await page.reload();
    await page.getByText("No jobs").first().waitFor();
    const nextMinute = () => (status(), page.clock.fastForward(60_000));

    run("sbatch -J zqdone -p gengpu --gres=gpu:a100:1 --array=1-20 --wrap=true");
    const queue = "sbatch -J zqqueued -p buyin -A b1042 --gres=gpu:h100:4 --wrap='sleep 300'";
    run(`${queue} --array=1-4; ${queue} --hold; ${queue} --dependency=singleton`);
    await until("squeue -h -p buyin -t R", 1);
    await nextMinute();
    await page.locator("tr", { hasText: "buyin" }).getByText("3 jobs for 12 GPUs").waitFor();

    await until("sacct -nXP -o State | grep COMPLETED", 20);
    // Or slurmdbd would be left alone for an hour.
    fs.rmSync(state);
    await nextMinute();
    const waits = /Half started within \d minutes?, 9 in 10 within \d minutes? \(20 jobs\)/;
    await page.locator("tr", { hasText: "gengpu" }).getByText(waits).waitFor();

    const reservation = "ReservationName=zqstop StartTime=now+20days Duration=600 Flags=MAINT Nodes=ALL Users=root";
    run(`scontrol create reservation ${reservation}`, "root");
    await nextMinute();
    await page.getByText("Maintenance of birch stops every partition on").waitFor();
    run("scontrol delete ReservationName=zqstop", "root");
    await nextMinute();
    await page.locator(".maintenance").waitFor({ state: "detached" });
  });
});
