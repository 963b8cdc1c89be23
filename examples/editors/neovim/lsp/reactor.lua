---@type vim.lsp.Config
return {
  cmd = { "reactor", "lsp" },
  root_markers = { ".git" },
  capabilities = {
    experimental = { inlineEdits = true, crossFileEdits = true, unopenedFileEdits = true },
  },
}
