#pragma once

#include <optional>

#include "check/constraints.hpp"

namespace nowline::check {

/// A slot that a model books or suggests, against the hours, what is taken, and what is free
/// sooner. The finding has yet to be told its place.
std::optional<Finding> check_choice_of(const timeline::Stretch& slot, const Evidence& evidence,
                                       const Constraints& terms, const Arguments& booking);

}  // namespace nowline::check
