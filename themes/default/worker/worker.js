// Runs the forms' searches beside the page. It is published as one file with forms/module.js.
/* global startModule */

{
  /** @type {Promise<Ask>} */
  let started;
  addEventListener("message", async ({ data: { module, facts, action, question } }) => {
    if (module) started = startModule(module, facts);
    else postMessage(await started.then((ask) => ask(action, question)).catch(() => null));
  });
}
