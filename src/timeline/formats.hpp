#pragma once

#include <string>
#include <string_view>

#include "nowline/context.hpp"
#include "nowline/policy.hpp"

// Each gives a tool's result as JSON text, or an empty text if the result is not of its format.
namespace nowline::timeline {

/// A printed value: dicts, lists, tuples, dataclasses and datetimes.
std::string json_of_python(std::string_view result);

std::string json_of_icalendar(std::string_view result);

/// Markdown, CSV, or columns that spaces align.
std::string json_of_table(std::string_view result);

/// Any text: each line with a time is a record, and lines of "name: value" are one together.
std::string json_of_lines(std::string_view result, const TimeContext& context,
                          const Policy& policy);

}  // namespace nowline::timeline
