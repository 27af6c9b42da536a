// Starts `gresbook lsp`, which does all the work.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @param {import("vscode").ExtensionContext} context */
exports.activate = async (context) => {
  const server = { command: workspace.getConfiguration("gresbook").get("program", "gresbook"), args: ["lsp"] };
  const documentSelector = [
    { language: "shellscript" },
    { scheme: "file", pattern: "**/*.{md,markdown,yaml,yml,toml}" },
  ];
  const client = new LanguageClient("gresbook", server, { documentSelector });
  context.subscriptions.push(client);
  await client.start();
};
