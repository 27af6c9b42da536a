// availability(), and above all that it never shows old figures as current.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { after, test } from "node:test";

import { FORMS, counts, publishForms, snapshotOfElm, writeSnapshot } from "./forms.js";
import { DESKTOP, GRESBOOK, REPOSITORY, SCREENS, assertAccessible } from "./harness.js";

/** @typedef {import("./harness.js").Page} Page */

const site = await publishForms();
after(site.close);
const MINUTE = 60_000;

/**
 * The first block once it is in this state: its notice, and each row of figures.
 * @param {Page} page
 * @param {string} state
 */
async function shown(page, state, which = 0) {
  const block = page
    .locator(".availability")
    .nth(which)
    .and(page.locator(`[data-state=${state}]`));
  await block.waitFor();
  const rows = await block
    .locator("table.free tbody tr")
    .evaluateAll((all) =>
      all.map((row) => [...row.querySelectorAll("th, td:not(:has(.meter)), .figure")].map((cell) => cell.textContent)),
    );
  return { notice: await block.locator(".age").innerText(), rows: rows.map((cells) => cells.join(" / ")) };
}

for (const [name, screen] of SCREENS) {
  test(`shows what is free by type and partition, and a stale snapshot plainly (${name})`, () => {
    writeSnapshot(site, snapshotOfElm(130));
    return site.visit("free/", screen, async (page) => {
      const { notice, rows } = await shown(page, "current");
      assert.match(notice, /^Snapshot taken 2 minutes ago \(.+\)\.$/);
      assert.deepEqual(rows, [
        "H100 SXM5 80GB / gpu / 0 of 8",
        "A100 / All / 5 of 24",
        "gpu / 5 of 24",
        "long / 1 of 4",
        `<img src=x onerror=alert(1)> | "it's" / odd / 1 of 1`,
      ]);
      assert.deepEqual((await shown(page, "current", 1)).rows, ["H100 SXM5 80GB / gpu / 0 of 8"]);
      assert.deepEqual((await shown(page, "current", 2)).rows, ["A100 SXM4 80GB / long / 1 of 4"]);
      assert.doesNotMatch(await page.content(), /secret/);
      await assertAccessible(page);

      writeSnapshot(site, snapshotOfElm(11 * 60));
      await page.reload();
      const stale = await shown(page, "stale");
      assert.match(stale.notice, /^No live figures: the snapshot is stale\. Snapshot taken 11 minutes ago/);
      assert.deepEqual(stale.rows, []);
      await assertAccessible(page);
    });
  });
}

/**
 * A snapshot with a queue, waits, and a week in which A100s were free only from 02:00 to 06:00 UTC.
 * @param {number} taken
 */
function busySnapshot(taken = Math.floor(Date.now() / 1000)) {
  const snapshot = { ...snapshotOfElm(0), taken };
  const sizes = [{ gpus: [3, 4], jobs: 20, median: 7200, p90: 400_000 }];
  const { a100, h100 } = snapshot.partitions.gpu.gpu_types;
  Object.assign(a100, { pending: { jobs: 12, gpus: 30 }, waits: { jobs: 1200, median: 61, p90: 9000, sizes } });
  Object.assign(h100, { pending: { jobs: 0, gpus: 0 } });
  const first = Math.floor(taken / 3600) - 167;
  const week = Array.from({ length: 168 }, (_, at) => ([2, 3, 4, 5].includes((first + at) % 24) ? 9 : 0));
  const free = { a100: week, h100: [...week.slice(1).map(() => null), 0], secretgpu: week };
  return { ...snapshot, history: { start: first * 3600, free } };
}

for (const [name, screen] of SCREENS) {
  test(`shows the queue, past waits and the week (${name})`, () => {
    writeSnapshot(site, busySnapshot());
    return site.visit("free/", { ...screen, locale: "en-GB", timezoneId: "Asia/Tokyo" }, async (page) => {
      const { rows } = await shown(page, "current");
      assert.equal(rows[0], "H100 SXM5 80GB / gpu / 0 of 8 / No jobs / Too few jobs on record");
      assert.equal(
        rows[2],
        "gpu / 5 of 24 / 12 jobs for 30 GPUs / Half started within 2 minutes, 9 in 10 within 3 hours (1,200 jobs)",
      );
      const block = page.locator(".availability").first();
      assert.deepEqual((await block.locator(".charts p").allTextContents()).filter(Boolean), [
        "H100 SXM5 80GB none free",
        "A100 up to 9 free",
        "Quietest from 11:00 to 15:00, with about 9 free.",
      ]);
      await block.getByRole("img", { name: /^Free A100, by day: .*day 0 to 9/ }).waitFor();
      assert.equal(await block.locator(".chart .unknown").count(), 167);
      assert.doesNotMatch(await page.content(), /secret/);
      await assertAccessible(page);
    });
  });
}

test("the chosen size of job outlasts a new snapshot", () =>
  site.visit("free/", DESKTOP, async (page) => {
    writeSnapshot(site, busySnapshot());
    await page.clock.install();
    await page.reload();
    await page.getByLabel("Show the waits of jobs with").first().selectOption("3 to 4 GPUs");
    const next = busySnapshot();
    next.partitions.gpu.gpu_types.h100.gpus = counts(3, 5);
    writeSnapshot(site, next);
    await page.clock.fastForward(MINUTE);
    await page.getByText("3 of 8").first().waitFor();
    assert.match((await shown(page, "current")).rows[2], /within 2 hours, 9 in 10 within 5 days \(20 jobs\)$/);
  }));

test("the week's days follow the reader's clocks when they change", () =>
  site.visit("free/", { ...DESKTOP, timezoneId: "Europe/Berlin" }, async (page) => {
    const snapshot = busySnapshot();
    const start = Date.parse("2026-10-21T00:00+02:00") / 1000;
    writeSnapshot(site, { ...snapshot, history: { ...snapshot.history, start } });
    await page.reload();
    await shown(page, "current");
    const days = await page
      .locator(".chart")
      .first()
      .evaluate((chart) => [...chart.children].map((day) => `${day.getAttribute("data-day")} ${day.children.length}`));
    assert.deepEqual(days, ["Wed 24", "Thu 24", "Fri 24", "Sat 24", "Sun 25", "Mon 24", "Tue 23"]);
  }));

test("says why a snapshot cannot be used", () =>
  site.visit("free/", { ...DESKTOP, expectedErrors: /404/ }, async (page) => {
    const good = snapshotOfElm(0);
    const negative = { ...good.total, gpu_types: { a100: { nodes: counts(1, 0), gpus: counts(-1, 0) } } };
    /** @type {[unknown, string, RegExp][]} */
    const cases = [
      [undefined, "missing", /the snapshot is missing/],
      [JSON.stringify(good).slice(0, 99), "missing", /could not be read/],
      ["null", "missing", /could not be read/],
      [{ ...good, format: 2 }, "missing", /could not be read/],
      [{ ...good, taken: "now" }, "missing", /could not be read/],
      [{ ...good, taken: 9e15 }, "missing", /could not be read/],
      [{ ...good, partitions: { gpu: negative } }, "missing", /could not be read/],
      [{ ...good, total: { ...good.total, pending: { jobs: "many" } } }, "missing", /could not be read/],
      [{ ...good, total: { ...good.total, waits: { jobs: 30, median: 1 } } }, "missing", /could not be read/],
      [{ ...good, history: { start: 0, free: { a100: 5 } } }, "missing", /could not be read/],
      [{ ...good, maintenance: [null] }, "missing", /could not be read/],
      [{ ...good, cluster: "yew" }, "missing", /of another cluster/],
      [snapshotOfElm(-3600), "stale", /dated in the future/],
      [{ ...good, partitions: {} }, "current", /has none of these GPUs/],
    ];
    for (const [snapshot, state, why] of cases) {
      writeSnapshot(site, snapshot);
      await page.reload();
      const { notice, rows } = await shown(page, state);
      assert.match(notice, why);
      assert.deepEqual(rows, []);
      assert(await page.locator(".installed").first().isVisible());
    }
  }));

test("a device's wrong clock never makes old figures current", () =>
  site.visit("free/", DESKTOP, async (page) => {
    /** @type {[number, number, string, RegExp][]} */
    const cases = [
      [3600, -60 * MINUTE, "stale", /is stale\. Snapshot taken 60 minutes ago/],
      [30, -60 * MINUTE, "current", /less than a minute ago/],
      [30, 60 * MINUTE, "stale", /or this device's clock is fast/],
    ];
    for (const [age, offset, state, notice] of cases) {
      writeSnapshot(site, snapshotOfElm(age));
      await page.clock.setSystemTime(Date.now() + offset);
      await page.reload();
      assert.match((await shown(page, state)).notice, notice);
    }
  }));

test("an open page follows the snapshot, and drops the figures when it stops coming", () =>
  site.visit("free/", { ...DESKTOP, expectedErrors: /404/ }, async (page) => {
    writeSnapshot(site, snapshotOfElm(0));
    await page.clock.install();
    await page.reload();
    assert.equal((await shown(page, "current")).rows[0], "H100 SXM5 80GB / gpu / 0 of 8");

    writeSnapshot(site, snapshotOfElm(0, 3));
    await page.clock.fastForward(MINUTE);
    await page.getByText("3 of 8").first().waitFor();

    writeSnapshot(site, undefined);
    await page.clock.fastForward(3 * MINUTE);
    await page.getByText("At the last try, the snapshot is missing").first().waitFor();
    assert.match((await shown(page, "current")).notice, /taken 4 minutes ago/);
    await page.clock.fastForward(7 * MINUTE);
    assert.deepEqual((await shown(page, "stale")).rows, []);
  }));

test("needs neither the module nor the cluster's facts", () => {
  writeSnapshot(site, snapshotOfElm(0));
  site.served.length = 0;
  return site.visit("free/", DESKTOP, async (page) => {
    await shown(page, "current");
    const fetched = site.served.map(({ url }) => path.basename(url)).filter((name) => /\.(wasm|json)$/.test(name));
    assert.deepEqual([...new Set(fetched)].sort(), ["elm.json", "yew.json"]);
  });
});

/**
 * Starts a preview for the length of a test, and gives its address.
 * @param {import("node:test").TestContext} context
 * @param {string[]} words
 */
async function preview(context, ...words) {
  const server = spawn(GRESBOOK, ["serve", "--port", "0", ...words]);
  context.after(() => server.kill());
  return String(await once(server.stdout, "data")).match(/http\S+/)?.[0];
}

test("the preview shows a local snapshot", async (context) => {
  writeSnapshot(site, snapshotOfElm(0, 7));
  const url = await preview(context, "--book", FORMS, "--status", path.join(site.folder, "status/{cluster}.json"));
  await site.visit("free/", DESKTOP, async (page) => {
    await page.context().unrouteAll();
    await page.goto(`${url}free/`);
    assert.equal((await shown(page, "current")).rows[0], "H100 SXM5 80GB / gpu / 7 of 8");
  });
});

test("the shipped guide previews with a sample of every part, and says that it is one", async (context) => {
  const url = await preview(context, "--book", REPOSITORY, "--sample-status");
  await site.visit("free/", DESKTOP, async (page) => {
    await page.context().unrouteAll();
    await page.goto(`${url}clusters/tools/`);
    const { notice, rows } = await shown(page, "current");
    assert.match(notice, /This is a sample/);
    assert.match(rows.join("\n"), /\d+ jobs for \d+ GPUs \/ Half started within/);
    await page.getByRole("img", { name: /^Free A100, by day/ }).waitFor();
    await page.getByText("Sample: maintenance of Birch stops every partition").waitFor();
    await assertAccessible(page);
  });
});
