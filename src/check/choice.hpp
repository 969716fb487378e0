#pragma once

#include <optional>

#include "check/calls/terms.hpp"

namespace nowline::check {

/// A slot that a model books or suggests, against the hours, what is taken, and what is free
/// sooner. The finding has yet to be told its place.
std::optional<Finding> check_choice_of(const timeline::Stretch& slot, const Evidence& evidence,
                                       const Terms& terms, const Arguments& booking);

}  // namespace nowline::check
