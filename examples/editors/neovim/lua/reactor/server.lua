-- Finds the server, and tells it what the user made of a suggestion.

local M = { EXPLICIT = 1, AUTOMATIC = 2 }

--- Gives the client that is attached to the current buffer, if there is one.
function M.here()
  return vim.lsp.get_clients({ name = "reactor", bufnr = 0 })[1]
end

function M.run(client, command, arguments)
  client:request("workspace/executeCommand", { command = command, arguments = arguments })
end

function M.accept(client, command)
  M.run(client, command.command, command.arguments)
end

function M.reject(client, command)
  M.run(client, "github.copilot.didRejectNextEditSuggestionItem", command.arguments)
end

return M
