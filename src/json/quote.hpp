#pragma once

#include <string>
#include <string_view>

namespace nowline {

/// A text as a JSON string, with its quotes. Any byte that is not UTF-8 is replaced.
std::string json_string(std::string_view text);
void append_json_string(std::string& json, std::string_view text);

}  // namespace nowline
