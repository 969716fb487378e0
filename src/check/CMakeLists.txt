nowline_layer(check
  SOURCES
    any_zone.cpp binding.cpp choice.cpp claims.cpp needs.cpp evidence.cpp expectation.cpp prompt_time.cpp shapes.cpp stated.cpp
    calls/calls.cpp calls/counted.cpp calls/days.cpp calls/hours.cpp calls/matching.cpp
    calls/meaning.cpp calls/bookings.cpp calls/texts.cpp calls/schedules.cpp calls/spans.cpp calls/terms.cpp
    prose/answer.cpp prose/clocks.cpp prose/counts.cpp prose/dates.cpp prose/limits.cpp prose/reported.cpp
    prose/reports.cpp prose/window.cpp
  USES timeline
  PUBLISHES check
  DATA check/clock.toml)
