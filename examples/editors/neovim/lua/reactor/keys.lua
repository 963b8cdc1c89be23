-- Keys are mapped only while a suggestion shows, so at any other time they are the user's own.

local M = {}

local borrowed = {}

function M.borrow(mode, key, action)
  local buffer = vim.api.nvim_get_current_buf()
  local before = vim.fn.maparg(key, mode, false, true)
  table.insert(borrowed, { buffer = buffer, mode = mode, key = key, before = before })
  vim.keymap.set(mode, key, action, { buffer = buffer, nowait = true, desc = "reactor" })
end

function M.give_back()
  for _, it in ipairs(borrowed) do
    -- Unloading a buffer takes its mappings with it.
    if pcall(vim.keymap.del, it.mode, it.key, { buffer = it.buffer }) and it.before.buffer == 1 then
      vim.api.nvim_buf_call(it.buffer, function()
        vim.fn.mapset(it.before)
      end)
    end
  end
  borrowed = {}
end

return M
