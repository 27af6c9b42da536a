-- Mends the two misspelt partitions of the open page through the language server, and saves it.

local function await_findings(count)
  local has_come = vim.wait(30000, function() return #vim.diagnostic.get(0) == count end)
  assert(has_come, vim.inspect(vim.diagnostic.get(0)))
end

local function ask(method, params)
  local _, answer = next(vim.lsp.buf_request_sync(0, method, params, 30000))
  return answer.result
end

await_findings(2)
local first = vim.diagnostic.get(0)[1]
assert(first.message:find("gpo", 1, true), first.message)
vim.api.nvim_win_set_cursor(0, { first.lnum + 1, first.col })
local range = vim.lsp.util.make_range_params(0, "utf-16")
range.context = { diagnostics = {} }
vim.lsp.util.apply_workspace_edit(ask("textDocument/codeAction", range)[1].edit, "utf-16")
await_findings(1)

vim.o.virtualedit = "onemore"
vim.api.nvim_win_set_cursor(0, { 7, #"#SBATCH --partition=gpo" })
local items = ask("textDocument/completion", vim.lsp.util.make_position_params(0, "utf-16"))
vim.lsp.util.apply_text_edits({ items[1].textEdit }, vim.api.nvim_get_current_buf(), "utf-16")
await_findings(0)
vim.cmd("wq")
