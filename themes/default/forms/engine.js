// Runs crates/wasm, which holds every rule.
/* global element, part, siteUrl */
/* exported startTool */

/** @typedef {(action: "build" | "check" | "mend", question: object) => Promise<any>} Ask */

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
 * @param {WebAssembly.Instance} instance
 * @param {string} action
 * @param {Uint8Array} message
 */
function callModule({ exports }, action, message) {
  const call = /** @type {Record<string, (length?: number) => number>} */ (exports);
  const buffer = (/** @type {number} */ length) => {
    // Reserving may move the memory.
    const address = call.reserve(length);
    return new Uint8Array(/** @type {WebAssembly.Memory} */ (exports.memory).buffer, address, length);
  };
  buffer(message.length).set(message);
  const reply = JSON.parse(new TextDecoder().decode(buffer(call[action]())));
  if ("Err" in reply) throw new Error(reply.Err);
  return reply.Ok;
}

/**
 * @param {HTMLElement} tool
 * @returns {Promise<Ask>}
 */
async function loadEngine({ dataset }) {
  // Not compiled as a stream, which needs a content type that older servers do not send.
  compiled ??= fetchBytes(dataset.module ?? "").then((bytes) => WebAssembly.compile(bytes));
  const [module, facts] = await Promise.all([compiled, fetchBytes(dataset.facts ?? "", { cache: "no-cache" })]);
  const start = async () => {
    const fresh = await WebAssembly.instantiate(module);
    callModule(fresh, "load", facts);
    return fresh;
  };
  let instance = await start();
  const wellFormed = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
  return async (action, question) => {
    try {
      return callModule(instance, action, new TextEncoder().encode(JSON.stringify(question, wellFormed)));
    } catch (error) {
      // After a trap, the instance's memory cannot be trusted.
      instance = await start();
      throw error;
    }
  };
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
