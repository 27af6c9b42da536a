// Times a reader's searches of a book, from the last key to the results: node search.bench.js BOOK QUERY...

import { DESKTOP, publish, search } from "./harness.js";

/** A quick typist's pause between keys, in milliseconds. */
const KEY_PAUSE = 100;

const [book, ...queries] = process.argv.slice(2);
const site = await publish(book);
await site.visit("", DESKTOP, async (page) => {
  // The page's own clock leaves out the time that it takes to ask the browser.
  await page.evaluate(() => {
    document.addEventListener("input", (event) => performance.mark("key", { startTime: event.timeStamp }), true);
    const answers = new MutationObserver(() => performance.mark("results"));
    answers.observe(document.body, { subtree: true, attributeFilter: ["data-query"] });
  });
  for (const query of queries) {
    const results = await search(page, query, KEY_PAUSE);
    const wait = await page.evaluate(() => performance.measure("wait", "key", "results").duration);
    console.log(`${query}: ${results.length} results, ${Math.round(wait)} ms after the last key`);
    await page.keyboard.press("Escape");
  }
});
await site.close();
