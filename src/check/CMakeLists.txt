nowline_layer(check
  SOURCES
    any_zone.cpp claims.cpp evidence.cpp expectation.cpp prompt_time.cpp shapes.cpp stated.cpp
    calls/arguments.cpp calls/calls.cpp calls/days.cpp calls/hours.cpp calls/matching.cpp
    calls/meaning.cpp calls/query.cpp calls/rule.cpp calls/schedules.cpp calls/spans.cpp calls/terms.cpp
    prose/answer.cpp prose/clocks.cpp prose/counts.cpp prose/dates.cpp prose/window.cpp
  USES discourse
  PUBLISHES check
  DATA check/clock.toml)
