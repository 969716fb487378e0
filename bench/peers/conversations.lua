-- For wrk: holds many conversations at once, each a turn longer every time that it comes round.
-- Its file has a line for each length, with SERIAL__ wherever one conversation differs from the next.
-- The upstream writes the header x-turn into its answer, so that no two answers are alike.
local bodies = {}
local at_once = 512
local sent, first = 0, 0

function init(arguments)
  for body in io.lines(arguments[1]) do
    wrk.headers["x-turn"] = "SERIAL__x" .. #bodies
    local pieces = {}
    for piece in (wrk.format("POST", nil, nil, body) .. "SERIAL__"):gmatch("(.-)SERIAL__") do
      pieces[#pieces + 1] = piece
    end
    bodies[#bodies + 1] = pieces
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
  local serial = first + math.floor(step / #bodies) * at_once + slot
  return table.concat(bodies[step % #bodies + 1], string.format("%08d", serial))
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"rate": %f, "median_ms": %f, "errors": %d}',
    summary.requests / summary.duration * 1e6, latency:percentile(50) / 1000,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
