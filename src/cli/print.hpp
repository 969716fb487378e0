#pragma once

#include <string>

#include "ops/operations.hpp"

namespace nowline::cli {

/// An operation's result as a person would want to read it.
std::string for_a_person(std::string_view operation, const ops::Result& result);

}  // namespace nowline::cli
