#pragma once

#include "nowline/context.hpp"
#include "probe/scenario.hpp"

namespace nowline::probe {

/// Only `right` is a pass. `failed` is for a request that got no answer.
enum class Outcome { right, wrong, unreadable, failed };

std::string_view name_of(Outcome outcome);

struct Judgement {
  Outcome outcome = Outcome::failed;
  /// What would have been right, in words.
  std::string expected;
};

/// Reads the answer with our own parser.
Judgement judge(std::string_view answer, const Expected& expected, const TimeContext& context);

}  // namespace nowline::probe
