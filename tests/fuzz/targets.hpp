#pragma once

#include <span>
#include <string_view>

namespace nowline::fuzz {

/// Takes any bytes, and throws if the parser breaks one of its promises on them.
struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
};

std::span<const Target> targets();

}  // namespace nowline::fuzz
