-- For wrk: holds many conversations at once, each a turn longer every time that it comes round.
-- Its file has a line for each length, with SERIAL__ where one conversation differs from the next.
local bodies = {}
local at_once = 512
local sent, first = 0, 0

function init(arguments)
  for body in io.lines(arguments[1]) do
    bodies[#bodies + 1] = { wrk.format("POST", nil, nil, body):match("^(.*)SERIAL__(.*)$") }
  end
  first = os.time() % 90 * 1000000
end

function request()
  -- They begin one round after another, so that every length is always under way.
  local slot, round = sent % at_once, math.floor(sent / at_once)
  sent = sent + 1
  local step = round - slot % #bodies
  if step < 0 then
    return request()
  end
  local before, after = unpack(bodies[step % #bodies + 1])
  local serial = first + math.floor(step / #bodies) * at_once + slot
  return before .. string.format("%08d", serial) .. after
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"rate": %f, "median_ms": %f, "errors": %d}',
    summary.requests / summary.duration * 1e6, latency:percentile(50) / 1000,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
