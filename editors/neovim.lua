vim.api.nvim_create_autocmd("FileType", {
  pattern = { "markdown", "yaml", "toml", "sh" },
  callback = function()
    local config = { name = "gresbook", cmd = { "gresbook", "lsp" } }
    if vim.lsp.start then
      vim.lsp.start(config)
    else -- Before Neovim 0.8
      vim.g.gresbook = vim.g.gresbook or vim.lsp.start_client(config)
      vim.lsp.buf_attach_client(0, vim.g.gresbook)
    end
  end,
})
