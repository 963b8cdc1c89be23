-- Asks reactor for the next edit, and lets Tab take it and Esc reject it.

assert(vim.fn.has("nvim-0.11") == 1, "reactor needs Neovim 0.11 or newer")

local keys = require("reactor.keys")
local preview = require("reactor.preview")

local api = vim.api

local REJECT = "github.copilot.didRejectNextEditSuggestionItem"
local EXPLICIT, AUTOMATIC = 1, 2
-- The server gives a control that is null back to the settings file.
local UNSET = { on_request = vim.NIL, min_confidence = vim.NIL, disabled = vim.NIL }

---@class reactor.Offer
---@field client vim.lsp.Client
---@field buffer integer Where it is shown. The edit may be in another file.
---@field version integer
---@field trigger integer
---@field edit table

local shown ---@type reactor.Offer?
local awaited ---@type reactor.Offer?
local next_trigger = AUTOMATIC

local function client_here()
  return vim.lsp.get_clients({ name = "reactor", bufnr = 0 })[1]
end

local function is_current(offer)
  return offer.buffer == api.nvim_get_current_buf()
    and offer.version == vim.lsp.util.buf_versions[offer.buffer]
end

local function clear()
  if shown then
    preview.clear(shown.buffer)
    keys.give_back()
  end
  shown, awaited = nil, nil
end

local function run(client, command, arguments)
  client:request("workspace/executeCommand", { command = command, arguments = arguments })
end

local function start_undo_step()
  vim.go.undolevels = vim.go.undolevels
end

local function jump(offer)
  vim.cmd("normal! m'")
  if not preview.is_here(offer.edit) then
    local target = vim.fn.bufadd(preview.file_of(offer.edit))
    -- Arriving asks again, so what Tab then applies was made for the text on the screen.
    next_trigger = offer.trigger
    vim.bo[target].buflisted = true
    vim.cmd("hide buffer " .. target)
    vim.lsp.buf_attach_client(target, offer.client.id)
  end
  local row, column = preview.locate(offer.edit.range.start)
  api.nvim_win_set_cursor(0, { row + 1, column })
  if vim.fn.foldclosed(".") ~= -1 then
    vim.cmd("foldopen!")
  end
  -- At the window's foot, the lines that the edit adds would be out of sight.
  local _, added = offer.edit.text:gsub("\n", "")
  if vim.fn.winline() + added >= vim.fn.winheight(0) then
    vim.fn.winrestview({ topline = math.max(row + 1 - math.floor(vim.fn.winheight(0) / 3), 1) })
  end
end

local function accept(offer)
  local edit = offer.edit
  local row, column = preview.locate(edit.range["end"])
  local marks = api.nvim_create_namespace("reactor.accept")
  local finish = api.nvim_buf_set_extmark(0, marks, row, column, {})
  clear()
  start_undo_step()
  vim.lsp.util.apply_text_edits(
    { { range = edit.range, newText = edit.text } },
    offer.buffer,
    "utf-16"
  )
  start_undo_step()
  if vim.fn.mode() == "i" then
    row, column = unpack(api.nvim_buf_get_extmark_by_id(0, marks, finish, {}))
    api.nvim_win_set_cursor(0, { math.min(row + 1, vim.fn.line("$")), column })
  end
  api.nvim_buf_del_extmark(0, marks, finish)
  next_trigger = offer.trigger
  run(offer.client, edit.command.command, edit.command.arguments)
end

local function on_tab()
  local is_busy = vim.fn.pumvisible() == 1 or vim.snippet.active({ direction = 1 })
  if is_busy or not is_current(shown) then
    clear()
    api.nvim_feedkeys(vim.keycode("<Tab>"), "im", false)
  elseif preview.is_at_cursor(shown.edit) then
    accept(shown)
  else
    jump(shown)
  end
end

local function on_escape()
  run(shown.client, REJECT, shown.edit.command.arguments)
  clear()
end

local function redraw()
  if shown and is_current(shown) then
    preview.draw(shown.edit)
  end
end

local function show(offer)
  shown = offer
  keys.borrow("n", "<Tab>", on_tab)
  keys.borrow("i", "<Tab>", on_tab)
  keys.borrow("n", "<Esc>", on_escape)
  redraw()
end

-- There is no timer here: the server waits for a pause, and drops a request that typing overtakes.
local function ask(trigger)
  clear()
  local client, buffer = client_here(), api.nvim_get_current_buf()
  if not client or not vim.bo.modifiable then
    return
  end
  local version = vim.lsp.util.buf_versions[buffer]
  local offer = { client = client, buffer = buffer, version = version, trigger = trigger }
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  params.textDocument.version, params.context = version, { triggerKind = trigger }
  awaited, next_trigger = offer, AUTOMATIC
  client:request("textDocument/copilotInlineEdit", params, function(_, result)
    offer.edit = result and result.edits[1]
    if offer.edit and offer == awaited and is_current(offer) then
      show(offer)
    end
  end, buffer)
end

local is_about_to_ask = false

-- One action can raise several events, and the cursor is in place only after the last.
local function ask_soon(event)
  if event.buf == api.nvim_get_current_buf() and not is_about_to_ask then
    is_about_to_ask = true
    vim.schedule(function()
      is_about_to_ask = false
      if not (awaited and is_current(awaited)) then
        ask(next_trigger)
      end
    end)
  end
end

local function snooze(command)
  local minutes = tonumber(command.args)
  if command.args ~= "" and not minutes then
    return vim.notify("ReactorSnooze takes minutes, not " .. command.args, vim.log.levels.ERROR)
  end
  clear()
  for _, client in ipairs(vim.lsp.get_clients({ name = "reactor" })) do
    run(client, "reactor.snooze", { minutes })
  end
end

local function configure(controls)
  local settings = { reactor = vim.tbl_extend("force", UNSET, controls) }
  vim.lsp.config("reactor", {
    before_init = function(params)
      params.initializationOptions = settings.reactor
    end,
  })
  for _, client in ipairs(vim.lsp.get_clients({ name = "reactor" })) do
    client:notify("workspace/didChangeConfiguration", { settings = settings })
  end
end

local M = {}

--- Start suggesting. Call it again to change the controls.
---@param controls? { on_request?: boolean, min_confidence?: number, disabled?: string[] }
function M.setup(controls)
  local cmd = vim.lsp.config.reactor.cmd
  if type(cmd) == "table" and vim.fn.executable(cmd[1]) == 0 then
    return vim.notify(
      ("reactor: cannot run %s: is it on PATH?"):format(cmd[1]),
      vim.log.levels.ERROR
    )
  end
  clear()
  configure(controls or {})

  local group = api.nvim_create_augroup("reactor", {})
  local function on(events, callback)
    api.nvim_create_autocmd(events, { group = group, callback = callback })
  end
  on({ "BufLeave", "BufUnload", "BufReadPost", "LspDetach" }, function(event)
    if awaited and awaited.buffer == event.buf then
      clear()
    end
  end)
  on({ "TextChanged", "TextChangedI", "BufEnter", "LspAttach" }, ask_soon)
  on({ "CursorMoved", "CursorMovedI", "WinScrolled" }, redraw)

  api.nvim_create_user_command("ReactorSuggest", function()
    ask(EXPLICIT)
  end, { desc = "Ask for the next edit now" })
  api.nvim_create_user_command("ReactorSnooze", snooze, {
    nargs = "?",
    desc = "Stop suggesting for some minutes; 0 wakes it",
  })
  vim.lsp.enable("reactor")
end

return M
