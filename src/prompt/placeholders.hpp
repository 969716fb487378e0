#pragma once

#include <string_view>
#include <vector>

#include "nowline/resolution.hpp"

// Variables that stand for the present, told by their names.
namespace nowline::prompt {

enum class ClockValue { none, date, time };

/// For a field's name or a template's expression: current_time, 当前日期, now().isoformat().
ClockValue clock_value_of(std::string_view expression);

struct Placeholder {
  Span bytes;
  ClockValue value = ClockValue::none;
};

/// Those of Jinja, f-strings, JavaScript, Dify and Open WebUI.
std::vector<Placeholder> placeholders_in(std::string_view text);

}  // namespace nowline::prompt
