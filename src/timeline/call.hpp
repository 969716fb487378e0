#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "discourse/names.hpp"

namespace nowline::timeline {

/// What an operator says of a tool's argument. It overrules the argument's name and schema.
struct Declared {
  enum class Role { time, start, end, length, delay, zone, none };

  std::optional<Role> role;
  /// One of the names from milliseconds to days.
  std::optional<discourse::Name> unit;
  std::optional<bool> inclusive;
};

struct ToolRules {
  bool is_checked = true;
  /// By path, without the indexes of arrays: "event.start".
  std::map<std::string, Declared, std::less<>> arguments;
};

/// By the tool's name.
using Toolbox = std::map<std::string, ToolRules, std::less<>>;

struct Call {
  std::string_view tool;
  /// JSON text.
  std::string_view arguments;
  /// The JSON Schema of its arguments, if it is known.
  std::string_view schema;
  /// May be null.
  const ToolRules* rules = nullptr;
};

}  // namespace nowline::timeline
