-- Drives `sinclair lsp` with Neovim's own client. It prints one row for each step, which editors.rs compares.

local function say(...)
  io.stdout:write(table.concat({ ... }, " "), "\n")
end

local function ask(method, row, column, more)
  local params = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = row, character = column } }
  local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, vim.tbl_extend("force", params, more or {}), 60000))
  return answer.result or answer.error or answer.err
end

local function wait_for_diagnostics(count)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == count end), "the diagnostics did not come")
end

local function rows(locations)
  return table.concat(vim.tbl_map(function(location) return location.range.start.line end, locations), ",")
end

local function edit()
  local config = { name = "sinclair", cmd = { vim.env.SINCLAIR, "lsp" }, root_dir = vim.fn.getcwd() }
  vim.lsp.buf_attach_client(0, (vim.lsp.start or vim.lsp.start_client)(config))
  wait_for_diagnostics(1)
  local fault = vim.diagnostic.get(0)[1]
  say("diagnostic", vim.fn.getline(fault.lnum + 1):sub(fault.col + 1, fault.end_col), fault.message)
  vim.api.nvim_buf_set_lines(0, 2, 3, true, { '3 PRINT "▘";s: GO TO 1' })
  wait_for_diagnostics(0)

  say("hover", vim.split(ask("hover", 1, 14).contents.value, "\n")[1])
  say("definition", rows(ask("definition", 2, 21)))
  say("references", rows(ask("references", 2, 12, { context = { includeDeclaration = true } })))
  say("completion", ask("completion", 2, 12)[1].label)
  say("tokens", table.concat(ask("semanticTokens/full", 0, 0).data, ",", 1, 10))
  say("refused", ask("rename", 1, 6, { newName = "1" }).message)
  vim.lsp.util.apply_workspace_edit(ask("rename", 1, 6, { newName = "score" }), "utf-16")
  local start = { line = 1, character = 0 }
  local actions = ask("codeAction", 1, 0, { range = { start = start, ["end"] = start }, context = { diagnostics = {} } })
  vim.lsp.util.apply_workspace_edit(actions[1].edit, "utf-16")
  vim.cmd("write")

  -- A ZX81 has no colon, so line 20 is refused once the server has taken in the new machine.
  vim.api.nvim_buf_set_lines(0, 0, 1, true, { "# machine: zx81" })
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end), "the machine did not change")
end

local is_done, failure = pcall(edit)
if not is_done then
  say("failed", failure)
end
vim.cmd("quitall!")
