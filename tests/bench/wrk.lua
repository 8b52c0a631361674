-- Plays the file that wrk.py writes. A request is kept in pieces, to be joined by a host's stem.
local STEM = "@@@@@@"
local tracks, hosts, idle = {}, {}, {}
local calls, thread = 0, nil

sent_events, events, problem, cpu_at_start = 0, 0, nil, 0

local function pieces(text)
  local found, from = {}, 1
  while true do
    local at = text:find(STEM, from, true)
    found[#found + 1] = text:sub(from, at and at - 1)
    if not at then return found end
    from = at + #STEM
  end
end

local function spoil(why)
  problem = problem or why
  wrk.thread:stop()
end

-- Any host that is not waiting for an answer sends its next request.
local function next_of_an_idle_host()
  local pick = math.random(#idle)
  local host = idle[pick]
  idle[pick] = idle[#idle]
  idle[#idle] = nil
  host.step = host.step + 1
  local step = host.track[host.step]
  if not step then
    spoil("a table ran out of requests; raise the play's ceiling")
    return ""
  end
  sent_events = sent_events + step.events
  return table.concat(step.pieces, host.stem)
end

local function free_the_host(status, _, body)
  local _, before = body:find('"table":"t', 1, true)
  if status ~= 200 or not before or body:find('"error":', 1, true) then
    return spoil(status .. " " .. body:sub(1, 500))
  end
  if body:find('"duplicates":[1-9]') then return spoil("a request was a duplicate") end
  local host = hosts[body:sub(before + 1, before + #STEM)]
  events = events + host.track[host.step].events
  idle[#idle + 1] = host
end

-- With no hosts, one track goes round and round, and the stem counts the requests.
local function next_in_the_loop()
  local step = tracks[1][calls % #tracks[1] + 1]
  return #step.pieces == 1 and step.pieces[1] or table.concat(step.pieces, ("%06x"):format(calls))
end

local next_request = next_in_the_loop

function init(args)
  local file = assert(io.open(args[1], "rb"))
  for line in file:lines() do
    local word, first, second = line:match("(%S+) ?(%S*) ?(%S*)")
    if word == "track" then
      tracks[#tracks + 1] = {}
    elseif word == "request" then
      local text = file:read(tonumber(second))
      table.insert(tracks[#tracks], {events = tonumber(first), pieces = pieces(text)})
    else
      hosts[first] = {stem = first, track = tracks[#idle % #tracks + 1], step = 0}
      idle[#idle + 1] = hosts[first]
      next_request, response = next_of_an_idle_host, free_the_host
    end
  end
end

function request()
  calls = calls + 1
  -- wrk asks for one request to look at, and never sends it.
  if calls == 1 then
    cpu_at_start = os.clock()
    return wrk.format()
  end
  return next_request()
end

function setup(only_thread)
  thread = only_thread
end

function done(summary, latency)
  local errors = summary.errors
  local failures = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  print(("outcome %d %d %d %d %d %d %d %d %s"):format(
    summary.requests, thread:get("events"), thread:get("sent_events"), summary.duration,
    latency:percentile(50), latency:percentile(99), (os.clock() - thread:get("cpu_at_start")) * 1e6,
    failures, thread:get("problem") or ""
  ))
end
