// Search, as a reader uses it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";

import { DESKTOP, FIXTURE, REPOSITORY, SCREENS, assertAccessible, publish, publishFiles, search } from "./harness.js";

const site = await publish(FIXTURE);
after(site.close);

test("options and names are found whole, by their parts, as prefixes and with a slip", () =>
  site.visit("jobs/", DESKTOP, async (page) => {
    const expected = {
      "Asking for cards":
        "--gres|–gres=gpu:a100:2|gpu:a100:2|a100:2|SLURM_JOB_ID|$slurm_job|job_id|SLURM_JBO_ID|--gers|train.sh",
      Libraries: "cuda/12.4|12.4|cuda 12.4|julich|Jülich|library|tolkit|roolkit|oolkit|toolkkit|librra",
      "Why a job is pending":
        "QOSMaxGRESPerUser|(qosmaxgresperuser)|MaxGRES|qos user|pend|why is my job still pending?",
      Partitions: "quokka|slow work",
    };
    for (const [heading, queries] of Object.entries(expected)) {
      for (const query of queries.split("|")) assert((await search(page, query)).slice(0, 2).includes(heading), query);
    }
    assert.deepEqual(await search(page, "zzzzzz"), []);
    assert.equal(await page.locator(".search-status").textContent(), "No results.");
    assert.equal((await search(page, "reason cards"))[0], "Why a job is pending");
  }));

test("a heading outranks any number of uses in the text", () =>
  site.visit("", DESKTOP, async (page) =>
    assert.deepEqual(await search(page, "checkpoint"), ["Checkpoint", "Welcome"]),
  ));

test("a description stays text in a result", () =>
  site.visit("", DESKTOP, async (page) => {
    await search(page, "quokka");
    assert.match(await page.locator(".excerpt").innerText(), /<script>alert\(1\)<\/script> \| "double" 'single' <img/);
    assert.equal(await page.locator("dialog :is(script, img)").count(), 0);
  }));

for (const [name, screen] of SCREENS) {
  test(`the keyboard alone leads to the section (${name})`, () =>
    site.visit("tables/", screen, async (page) => {
      await page.keyboard.press("/");
      await assertAccessible(page);
      await page.keyboard.press("Escape");
      await page.getByRole("button", { name: "Search" }).click();
      assert.deepEqual(await search(page, "chekpoint"), ["Checkpoint", "Welcome"]);
      assert.equal(await page.locator(".search-status").textContent(), "2 results. Read “chekpoint” as “checkpoint”.");
      assert.equal(await page.locator(".excerpt mark").first().textContent(), "checkpoint");
      await assertAccessible(page);
      for (const key of ["ArrowDown", "ArrowUp", "Enter"]) await page.keyboard.press(key);
      await page.waitForURL(`${site.url}jobs/queue/#checkpoint`);
    }));
}

test("Enter shows the match, marked, in a shut tab or fold of this page or another", async (context) => {
  const filler = "Some words.\n\n".repeat(60);
  const own = await publishFiles(context, {
    "content/index.md": "# Home\n",
    "content/a.md": `# A\n\n## Long\n\n${filler}=== "One"\n    First.\n\n=== "Two"\n    ??? note "More"\n        A wombat.\n\n${filler}??? note\n    A numbat.\n`,
  });
  await own.visit("", DESKTOP, async (page) => {
    for (const word of ["wombat", "numbat"]) {
      await page.keyboard.press("/");
      await page.keyboard.type(word);
      await page.keyboard.press("Enter");
      const mark = page.locator("article mark", { hasText: word });
      await mark.waitFor();
      assert(
        await mark.evaluate(
          (found) => found.getBoundingClientRect().top > 0 && found.getBoundingClientRect().bottom < innerHeight,
        ),
      );
      assert.deepEqual([page.url(), await page.locator("article mark").count()], [`${own.url}a/#long`, 1]);
    }
    await page.reload();
    assert.equal(await page.locator("article mark").count(), 0);
  });
});

test("the shipped guide answers questions, options, sizes and the field's other words", async (context) => {
  const guide = await publish(REPOSITORY);
  context.after(guide.close);
  await guide.visit("", DESKTOP, async (page) => {
    for (const [query, answer] of Object.entries({
      "--gres": /gpu-options/,
      "how long can my job run": /partitions/,
      "80 GB": /hardware|choosing/,
      walltime: /partitions/,
      OOM: /help|choosing/,
    })) {
      await search(page, query);
      const links = await page.getByRole("option").evaluateAll((all) => all.map((one) => one.getAttribute("href")));
      assert.match(links.slice(0, 3).join(" "), answer, query);
    }
  });
});

test("a book's own synonyms find each other", async (context) => {
  const own = await publishFiles(context, {
    "book.toml": '[book]\ntitle = "A"\n[search]\nsynonyms = [["wombat", "cold store"]]\n',
    "content/index.md": "# Home\n\n## Tapes\n\nThey are in the cold store.\n\n## Disks\n\nA warm store.\n",
  });
  await own.visit("", DESKTOP, async (page) => assert.deepEqual(await search(page, "wombat"), ["Tapes"]));
});

test("a lost connection is reported, and the next search recovers", () =>
  site.visit("", { ...DESKTOP, expectedErrors: /ERR_FAILED/ }, async (page) => {
    await page.route("**/terms-*", (route) => route.abort());
    assert.deepEqual(await search(page, "toolkit"), []);
    assert.match(await page.locator(".search-status").innerText(), /could not be loaded/);
    await page.unrouteAll();
    assert.deepEqual(await search(page, "julich"), ["Libraries"]);
  }));

test("a first search of 2,000 pages fetches at most 150 KB gzipped", async (context) => {
  const book = fs.mkdtempSync(path.join(os.tmpdir(), "gresbook-"));
  context.after(() => fs.rmSync(book, { recursive: true }));
  execFileSync("python3", [path.join(REPOSITORY, "benches/corpus.py"), "--pages", "2000", book]);
  const large = await publish(book);
  context.after(large.close);

  for (const query of ["checkpoint", "--gres=gpu:2", "partiton", "how long can my job run on the gpu partition"]) {
    await large.visit("", DESKTOP, async (page) => {
      large.served.length = 0;
      assert((await search(page, query, 150)).length > 0, query);
      await page.waitForTimeout(400);
      const bytes = large.served.reduce((sum, file) => sum + file.bytes, 0);
      context.diagnostic(`${query}: ${bytes} bytes in ${large.served.length} files`);
      assert(bytes <= 150_000, `${query}: ${bytes} bytes`);

      const before = await page.getByRole("option").count();
      await page.getByRole("option").last().scrollIntoViewIfNeeded();
      await page.getByRole("option").nth(before).waitFor();
    });
  }
});
