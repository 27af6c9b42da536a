// The notice of maintenance, which every page of a book with snapshots shows and takes away by itself.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { publishForms, snapshotOfElm, writeSnapshot } from "./forms.js";
import { DESKTOP, SCREENS, assertAccessible } from "./harness.js";

const site = await publishForms();
after(site.close);
const [MINUTE, HOUR, DAY] = [60, 3600, 86400];
/** Two days before Europe's clocks go back. */
const NOW = Date.parse("2026-10-23T10:00Z") / 1000;
const IN_BERLIN = { locale: "en-GB", timezoneId: "Europe/Berlin" };
const ORDINARY = "about/";

/**
 * @param {object[] | undefined} maintenance
 * @param {object} more
 */
function write(maintenance, more = {}) {
  writeSnapshot(site, { ...snapshotOfElm(0), taken: NOW, maintenance, ...more });
}

/** @param {number} ahead seconds until it starts */
function stop(ahead, more = {}) {
  return { start: NOW + ahead, end: NOW + ahead + 8 * HOUR, partitions: ["gpu", "secret_partition"], ...more };
}

/**
 * Loads the page anew at NOW, and gives the notice's lines once the snapshot has been read.
 * @param {import("./harness.js").Page} page
 */
async function noticeOf(page) {
  await page.clock.setSystemTime(NOW * 1000);
  await page.reload({ waitUntil: "networkidle" });
  const lines = await page.getByRole("complementary", { name: "Maintenance" }).locator("p").allTextContents();
  return lines.join("\n").replace(/\s*–\s*/g, "–");
}

for (const [name, screen] of SCREENS) {
  test(`gives what stops and when, by the reader's clock (${name})`, () => {
    write([stop(DAY), stop(3 * DAY, { partitions: ["long"], partly: { gpu: ["h100"] } })]);
    return site.visit(ORDINARY, { ...screen, ...IN_BERLIN }, async (page) => {
      const [first, second] = (await noticeOf(page)).split("\n");
      assert.match(first, /^Maintenance of Elm <b>"&"<\/b> stops gpu on Sat 24 Oct, 12:00–20:00 CEST\.$/);
      assert.match(second, / stops long and the h100 nodes of gpu on Mon 26 Oct, 11:00–19:00 CET\.$/);
      await assertAccessible(page);
    });
  });
}

test("tells only of what is known to come, and of little things only beside the figures", async () => {
  const fewNodes = { partitions: [], partly: { gpu: [] } };
  /** @type {[string, object[] | undefined, object, RegExp][]} */
  const cases = [
    [ORDINARY, undefined, {}, /^$/],
    [ORDINARY, [stop(-9 * HOUR)], {}, /^$/],
    [ORDINARY, [stop(-HOUR)], {}, /stops gpu until Fri 23 Oct, 19:00 CEST/],
    [ORDINARY, [stop(-HOUR)], { taken: NOW - HOUR - MINUTE }, /stops gpu until/],
    [ORDINARY, [stop(-HOUR)], { taken: NOW - DAY }, /^$/],
    [ORDINARY, [stop(HOUR)], { taken: NOW - HOUR }, /^$/],
    [ORDINARY, [stop(HOUR)], { cluster: "yew" }, /^$/],
    [ORDINARY, [stop(HOUR, { partitions: ["secret_partition"] })], {}, /^$/],
    [ORDINARY, [stop(HOUR, { partitions: 7 })], {}, /^$/],
    [ORDINARY, [stop(HOUR, fewNodes), stop(15 * DAY)], {}, /^$/],
    ["free/", [stop(HOUR, fewNodes), stop(90 * DAY)], {}, /stops some nodes of gpu on .*\n.*stops gpu on .* 2027/],
  ];
  for (const [address, maintenance, more, expected] of cases) {
    write(maintenance, more);
    await site.visit(address, { ...DESKTOP, ...IN_BERLIN }, async (page) => {
      assert.match(await noticeOf(page), expected, JSON.stringify([maintenance, more]));
    });
  }
});

test("comes to an open page, and goes when it is called off or over", () => {
  write([]);
  return site.visit(ORDINARY, { ...DESKTOP, expectedErrors: /404/ }, async (page) => {
    const notice = page.locator(".maintenance");
    await page.clock.install({ time: NOW * 1000 });
    await page.reload({ waitUntil: "networkidle" });
    for (const maintenance of [[stop(DAY)], [], [stop(5 * MINUTE)]]) {
      write(maintenance);
      await page.clock.fastForward(MINUTE * 1000);
      await notice.waitFor({ state: maintenance.length > 0 ? "visible" : "detached" });
    }
    writeSnapshot(site, undefined);
    await page.clock.fastForward(7 * HOUR * 1000);
    await notice.getByText("until").waitFor();
    await page.clock.fastForward(2 * HOUR * 1000);
    await notice.waitFor({ state: "detached" });
  });
});

test("a page with the notice still loads at most 30 KB of gzipped CSS and JavaScript", (context) => {
  write([stop(DAY)]);
  return site.assertLight(ORDINARY, context);
});
