-- Counts, for wrk with one thread, the responses that are not a whole card, and the edits that came through.
broken, edits = 0, 0
local thread, last

function setup(t) thread = t end

function response(status, _, body)
  if status ~= 200 or not body:find('^{.*"skills".*]%s*}%s*$') then broken = broken + 1 end
  if last and body ~= last then edits = edits + 1 end
  last = body
end

function done(summary)
  local e = summary.errors
  local failed = e.connect + e.read + e.write + e.timeout + thread:get("broken")
  print(string.format("While the file was rewritten: %d requests, %d failed or cut, %d changes seen", summary.requests, failed, thread:get("edits")))
  if failed > 0 or thread:get("edits") == 0 then os.exit(1) end
end
