// The 404 page behind a real nginx, set up as the manual says.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { DESKTOP, FIXTURE, assertAccessible, findProgram, publish } from "./harness.js";

const site = await publish(FIXTURE);
const probe = net.createServer().listen(0, "127.0.0.1");
await once(probe, "listening");
const { port } = /** @type {net.AddressInfo} */ (probe.address());
await once(probe.close(), "close");

const scratch = path.dirname(site.folder);
const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
  (kind) => `${kind}_temp_path ${scratch}/${kind};`,
);
fs.writeFileSync(
  path.join(scratch, "nginx.conf"),
  `daemon off; master_process off; pid ${scratch}/nginx.pid; events {}
  http {
    access_log off; ${temporary.join(" ")}
    types { text/html html; text/css css; text/javascript js; image/svg+xml svg; }
    server { listen 127.0.0.1:${port}; root ${scratch}; error_page 404 /site/404.html; }
  }`,
);
const nginx = spawn(findProgram("nginx", "NGINX"), ["-e", `${scratch}/errors`, "-c", `${scratch}/nginx.conf`]);
after(async () => {
  nginx.kill();
  await once(nginx, "exit");
  await site.close();
});
const top = `http://127.0.0.1:${port}/site/`;
for (let tries = 0; !(await fetch(top).catch(() => {})); tries++) {
  assert(tries < 100, "nginx did not start");
  await setTimeout(50);
}

test("it is the centre's own at any depth, and leads back into the guide", () =>
  site.visit("", { ...DESKTOP, expectedErrors: /status of 404/ }, async (page) => {
    await page.context().unrouteAll();
    assert.equal((await page.goto(`${top}a/b/the-queue.html`))?.status(), 404);
    await page.waitForFunction(() => document.querySelector("img")?.naturalWidth);
    assert.equal(
      await page.getByRole("link", { name: "waiting" }).getAttribute("href"),
      "/site/jobs/queue/#why-a-job-is-pending",
    );
    assert.match(await page.locator("footer").innerText(), /Run by the test centre/);
    await assertAccessible(page);
    await page.getByRole("link", { name: "Search for it" }).click();
    await page
      .getByRole("option", { name: /The queue/ })
      .first()
      .click();
    await page.waitForURL(`${top}jobs/queue/**`);
  }));

// nginx itself refuses a bare percent sign, but passes on a byte that is no text.
test("an address that is not text still leads home", () =>
  site.visit("", { ...DESKTOP, expectedErrors: /status of 404/ }, async (page) => {
    await page.context().unrouteAll();
    await page.goto(`${top}caf%E9/`);
    await page.locator('[href="/site/"]', { hasText: "Go to the home page" }).click();
    await page.waitForURL(top);
  }));
