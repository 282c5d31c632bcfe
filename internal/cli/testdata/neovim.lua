-- Drives `agentcard lsp` on the card that TestNeovim has opened. It runs on Neovim 0.7 and later.
local patience = 30000

local function same(got, want)
  assert(vim.deep_equal(got, want), 'got ' .. vim.inspect(got) .. ', want ' .. vim.inspect(want))
end

-- await waits until the findings are those: each as its code and the text that the editor marks.
local function await(want)
  local got
  vim.wait(patience, function()
    got = vim.tbl_map(function(d)
      local line = vim.api.nvim_buf_get_lines(0, d.lnum, d.lnum + 1, false)[1] or ''
      return (d.code or d.user_data.lsp.code) .. ' ' .. line:sub(d.col + 1, d.end_col)
    end, vim.diagnostic.get(0))
    table.sort(got)
    return vim.deep_equal(got, want)
  end)
  same(got, want)
end

local function ask(method, params)
  local _, answer = next(assert(vim.lsp.buf_request_sync(0, 'textDocument/' .. method, params, patience)))
  return assert(answer.result, vim.inspect(answer))
end

local function at(pattern)
  assert(vim.fn.search(pattern, 'cw') > 0, pattern)
  return vim.lsp.util.make_position_params(0, 'utf-16')
end

local function act(pattern, kind)
  local params = at(pattern)
  params.range = { start = params.position, ['end'] = params.position }
  params.context = { diagnostics = {}, only = { kind } }
  vim.lsp.util.apply_workspace_edit(ask('codeAction', params)[1].edit, 'utf-16')
end

local function test()
  local exit_code
  local config = { name = 'agentcard', cmd = { 'agentcard', 'lsp' }, on_exit = function(code) exit_code = code end }
  local id = (vim.lsp.start or vim.lsp.start_client)(config)
  vim.lsp.buf_attach_client(0, id)
  same(vim.bo.fileformat, 'dos')
  await({ 'a2a.invalid-mode "json"', 'a2a.invalid-mode "text"', 'a2a.unknown-binding "jsonrpc"' })

  act('"text"', 'quickfix')
  await({ 'a2a.invalid-mode "json"', 'a2a.unknown-binding "jsonrpc"' })
  act('"name"', 'source.fixAll')
  await({})

  assert(ask('hover', at('defaultInputModes')).contents.value:find('every skill accepts'))
  same(vim.tbl_map(function(s) return s.name end, ask('documentSymbol', at('skills'))), { 'find-recipe', 'scale-recipe' })

  at('"streaming"')
  vim.api.nvim_set_current_line('    "stre')
  await({ 'INPUT_MALFORMED e' })
  local items = ask('completion', at('"str\\zse$')).items
  same(items[1].label, 'streaming')
  same(items[1].textEdit.newText, '"streaming": true,')
  vim.api.nvim_set_current_line('    ' .. items[1].textEdit.newText)
  await({})
  vim.cmd('silent write')

  local client = vim.lsp.get_client_by_id(id)
  if vim.fn.has('nvim-0.11') == 1 then client:stop() else client.stop() end
  vim.wait(patience, function() return exit_code ~= nil end)
  same(exit_code, 0)
end

local ok, failure = xpcall(test, debug.traceback)
if not ok then io.stderr:write(failure .. '\n') end
vim.cmd(ok and 'qall!' or 'cquit')
