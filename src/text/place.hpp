#pragma once

#include <fmt/format.h>

#include "nowline/error.hpp"

namespace nowline {

/// Runs a step, and says in any Error that it throws where that happened.
template <class Step>
decltype(auto) with_place(std::string_view place, const Step& step,
                          std::optional<ErrorCode> code = {}) {
  try {
    return step();
  } catch (const Error& error) {
    throw Error(code.value_or(error.code()), fmt::format("{}: {}", place, error.what()));
  }
}

}  // namespace nowline
