// What a reader's choices outlast, and how hand-written pages come out on a phone and on paper.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";

import {
  DESKTOP,
  FIXTURE,
  PHONE,
  REPOSITORY,
  assertAccessible,
  copy,
  launch,
  publish,
  publishFiles,
} from "./harness.js";

const [site, guide] = [await publish(FIXTURE), await publish(REPOSITORY)];
after(() => Promise.all([site.close(), guide.close()]));

/** @param {string[][]} rows the first is the header */
const table = ([header, ...rows]) =>
  [header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |\n`).join("");

test("a tab, the scheme and an account hold after Back, from the back/forward cache", async (context) => {
  const browser = await launch({ ignoreDefaultArgs: ["--disable-back-forward-cache"] });
  context.after(() => browser.close());
  const page = await browser.newPage({ ...DESKTOP, colorScheme: "light" });
  for (const address of ["jobs/", "jobs/queue/", "blocks/"]) {
    await page.goto(site.url + address);
    await page.evaluate(() => (document.body.dataset.wasCached = "yes"));
  }
  await page.getByRole("tab", { name: "TensorFlow" }).click();
  await page.getByRole("button", { name: "Dark mode" }).click();
  await page.goto(`${site.url}jobs/scripts/`);
  await page.getByRole("button", { name: "Fill in" }).first().click();
  await page.getByRole("textbox", { name: "Account" }).fill("p1");

  // Playwright does not follow a page out of that cache.
  const session = await page.context().newCDPSession(page);
  for (const [steps, text] of /** @type {[number, string][]} */ ([
    [-2, "sacct --account=p1"],
    [-1, "Jobs with tf."],
  ])) {
    await session.send("Runtime.evaluate", { expression: `history.go(${steps})` });
    const expression = `[document.body.dataset.wasCached, document.documentElement.dataset.scheme, document.body.innerText.includes("${text}")].join()`;
    let seen;
    for (let tries = 0; tries < 100 && seen !== "yes,dark,true"; tries++) {
      await new Promise((resume) => setTimeout(resume, 50));
      seen = (await session.send("Runtime.evaluate", { expression }).catch(() => undefined))?.result.value;
    }
    assert.equal(seen, "yes,dark,true", text);
  }
});

test("an account that is filled in once is in its cluster's job scripts, and in no other's", () =>
  guide.visit("clusters/access/", DESKTOP, async (page) => {
    await page.locator("pre .placeholder", { hasText: "<project>" }).click();
    await page.keyboard.type("p30001");
    await page.goto(`${guide.url}jobs/batch/`);
    const scripts = page.locator("pre > code", { hasText: "#!/bin/bash" });
    const [birch, alder] = ["birch", "alder"].map((name) =>
      scripts.and(page.locator(`[data-cluster=${name}]`)).first(),
    );
    assert.match((await birch.textContent()) ?? "", /^#!\/bin\/bash\n#SBATCH --account=p30001\n#SBATCH /);
    assert.doesNotMatch((await alder.textContent()) ?? "", /--account/);
  }));

test("a project is filled in wherever it stands, and another program's braces are left alone", async (context) => {
  const blocks = [
    "bash\nsbatch --account=<project> job.sh",
    "\n/projects/<project>/data",
    `bash\npodman inspect --format '{{ json .Labels }}' a\ncurl --silent -d '{"a":{"model": …}}' b\nls $SCRATCH/software/…`,
    "xml\n<project>a</project>",
  ];
  const page = `# A\n\nSee \`/work/<project>\`.\n\n${blocks.map((block) => `\`\`\`${block}\n\`\`\`\n\n`).join("")}`;
  const own = await publishFiles(context, { "content/index.md": page });
  await own.visit("", DESKTOP, async (shown) => {
    assert.equal(await shown.getByRole("button", { name: "Fill in" }).count(), 2);
    await shown.getByRole("button", { name: "Fill in" }).first().click();
    await shown.keyboard.type("ice");
    assert.equal(await copy(shown, 1), "/projects/ice/data");
    assert.equal(await shown.locator("article p code").innerText(), "/work/ice");
  });
});

test("hand-written quantities and versions sort as such, and stay sorted after a reload", async (context) => {
  const rising = {
    Time: ["30m", "4h", "2 Days", "1 week", "Unlimited"],
    Size: ["512 MB", "~8 GiB", "64 gb", "128G", "1.5 TB"],
    Python: ["1.2", "1.9", "1.10", "1.11", "2.0"],
    Price: ["0.05", "0.5", "1.15", "1.2", "10"],
  };
  const rows = [3, 0, 4, 2, 1].map((at) => Object.values(rising).map((column) => column[at]));
  const own = await publishFiles(context, { "content/index.md": `# A\n\n${table([Object.keys(rising), ...rows])}` });
  await own.visit("", DESKTOP, async (page) => {
    for (const [at, [name, expected]] of Object.entries(rising).entries()) {
      await page.getByRole("button", { name }).click();
      await page.reload();
      assert.deepEqual(await page.locator(`td:nth-child(${at + 1})`).allTextContents(), expected);
    }
  });
});

test("on a phone, a hand-written table that does not fit becomes cards, also in a tab", async (context) => {
  const about = "Runs for longer than the others, but may be stopped when an owner needs the node";
  const wide = table([
    ["Partition", "Option", "About"],
    ["scavenge", "`--partition=scavenge_gpu`", about],
    ["day", "`-p day`", "Most jobs"],
  ]);
  const narrow = table([
    ["A", "B"],
    ["1", "2"],
    ["3", "4"],
  ]);
  const tabs = `=== "One"\n${narrow.replace(/^/gm, "    ")}\n=== "Two"\n${wide.replace(/^/gm, "    ")}`;
  const own = await publishFiles(context, { "content/index.md": `# A\n\n${tabs}\n` });
  await own.visit("", PHONE, async (page) => {
    await page.getByRole("tab", { name: "Two" }).click();
    const cards = page.locator(".table.stacked");
    assert(await cards.evaluate((box) => box.scrollWidth <= box.clientWidth));
    assert(((await cards.getByText(about).boundingBox())?.width ?? 0) > 250);
    await assertAccessible(page);
    await page.getByRole("tab", { name: "One" }).click();
    assert.equal(await page.locator(".table:visible").getAttribute("class"), "table");
  });
});

test("on paper the guide is named, a table's header repeats, and names stay whole", async (context) => {
  const rows = Array.from({ length: 90 }, (_, at) => [
    `\`lab_itn_${at}\``,
    ...Array(3).fill("words that want much room ".repeat(2)),
  ]);
  const own = await publishFiles(context, {
    "content/index.md": `# A\n\n${table([["Partition", "Use", "Limit", "Owner"], ...rows])}`,
  });
  await own.visit("", DESKTOP, async (page) => {
    const text = execFileSync("pdftotext", ["-layout", "-", "-"], { input: await page.pdf(), encoding: "utf8" });
    const sheets = text.split("\f").filter((sheet) => sheet.includes("lab_"));
    assert(sheets.length > 1 && sheets[0].includes("Small guide"), text);
    for (const sheet of sheets) assert.match(sheet, /Partition +Use +Limit +Owner/);
    assert.equal(text.match(/lab_itn_\d+/g)?.length, rows.length);
  });
});

test("a logo that was made for a white header has a white ground in the dark", async (context) => {
  const own = await publishFiles(context, {
    "book.toml": '[book]\ntitle = "A"\n[theme]\nlogo = "logo.svg"\n',
    "content/index.md": "# A\n",
    "content/logo.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="4" cx="4" cy="4"/></svg>',
  });
  await own.visit("", { ...DESKTOP, colorScheme: "dark" }, async (page) => {
    assert.equal(
      await page.locator("header img").evaluate((logo) => getComputedStyle(logo).backgroundColor),
      "rgb(255, 255, 255)",
    );
  });
});
