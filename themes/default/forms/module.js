// Calls crates/wasm, which holds every rule. The page and its worker both use this.
/* exported startModule */

/** @typedef {(action: "build" | "check" | "offer" | "mend", question: object) => Promise<any>} Ask */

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
 * @param {WebAssembly.Module} module
 * @param {Uint8Array} facts
 * @returns {Promise<Ask>}
 */
async function startModule(module, facts) {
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
