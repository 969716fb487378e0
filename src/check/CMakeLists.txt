nowline_layer(check
  SOURCES
    any_zone.cpp binding.cpp choice.cpp claims.cpp constraints.cpp evidence.cpp expectation.cpp needs.cpp
    prompt_time.cpp shapes.cpp stated.cpp tool_data.cpp
    calls/allowed.cpp calls/calls.cpp calls/counted.cpp calls/days.cpp calls/hours.cpp calls/lengths.cpp
    calls/schedules.cpp calls/searches.cpp calls/sense.cpp calls/slots.cpp calls/texts.cpp calls/timing.cpp
    prose/answer.cpp prose/clocks.cpp prose/counts.cpp prose/dates.cpp prose/limits.cpp prose/reported.cpp
    prose/reports.cpp prose/window.cpp
  USES timeline
  PUBLISHES check)
