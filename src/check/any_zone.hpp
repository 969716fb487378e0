#pragma once

#include <functional>

#include "nowline/check.hpp"

namespace nowline::check {

/// For a user whose zone is unknown. Keeps those findings, made in UTC, that `check` makes in every
/// other zone too.
CheckResult in_every_zone(CheckResult in_utc, const std::function<CheckResult(const Zone&)>& check);

}  // namespace nowline::check
