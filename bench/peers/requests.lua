-- For wrk: posts the file that is its argument, with SERIAL replaced so that each request differs.
local before, after
local serial = 0

function init(arguments)
  local body = io.open(arguments[1]):read("*a")
  before, after = wrk.format("POST", nil, nil, body):match("^(.*)SERIAL__(.*)$")
  serial = os.time() % 90 * 1000000
end

function request()
  serial = serial + 1
  return before .. string.format("%08d", serial) .. after
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format('{"rate": %f, "median_ms": %f, "errors": %d}',
    summary.requests / summary.duration * 1e6, latency:percentile(50) / 1000,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
