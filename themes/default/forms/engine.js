// Fetches the module and a cluster's facts, and starts a form with them.
/* global element, part, siteUrl, startModule */
/* exported startTool */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/**
 * @param {string} path from the top of the site
 * @param {RequestInit} [options]
 */
async function fetchBytes(path, options) {
  const response = await fetch(siteUrl(path), options);
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * Searches can take seconds behind a submit filter, so they run beside the page. Of those that are asked for while
 * one is running, only the last is made, and the others are answered with `null`.
 * @param {WebAssembly.Module} module
 * @param {Uint8Array} facts
 * @returns {Ask}
 */
function startWorker(module, facts) {
  // The build adds the file's version to its address.
  const worker = new Worker(siteUrl("gresbook/worker.js"));
  worker.postMessage({ module, facts });
  let [turn, latest] = [Promise.resolve(/** @type {unknown} */ (null)), 0];
  return (action, question) => {
    const own = ++latest;
    const search = () =>
      new Promise((answer) => {
        if (own !== latest) return answer(null);
        worker.onmessage = ({ data }) => answer(data);
        worker.postMessage({ action, question });
      });
    return (turn = turn.then(search));
  };
}

/**
 * @param {HTMLElement} tool
 * @returns {Promise<Ask>}
 */
async function loadEngine({ dataset }) {
  // Not compiled as a stream, which needs a content type that older servers do not send.
  compiled ??= fetchBytes(dataset.module ?? "").then((bytes) => WebAssembly.compile(bytes));
  const [module, facts] = await Promise.all([compiled, fetchBytes(dataset.facts ?? "", { cache: "no-cache" })]);
  const [here, beside] = [await startModule(module, facts), startWorker(module, facts)];
  return (action, question) => (["offer", "mend"].includes(action) ? beside : here)(action, question);
}

/**
 * Brings a form to life once the module is in. If it cannot be had, shows what readers without JavaScript see.
 * @param {HTMLElement} tool
 * @param {(tool: HTMLElement, form: HTMLFormElement, ask: Ask) => void} start
 */
async function startTool(tool, start) {
  const form = /** @type {HTMLFormElement} */ (part(tool, "form"));
  form.addEventListener("submit", (event) => event.preventDefault());
  const ask = await loadEngine(tool).catch(() => undefined);
  if (ask) return start(tool, form, ask);
  tool.classList.add("failed");
  part(tool, ".fallback").prepend(element("p", { class: "outcome bad" }, "This form could not be loaded."));
}
