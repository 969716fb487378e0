#pragma once

#include "discourse/frames.hpp"

namespace nowline::discourse {

/// Marks what the speaker only passes on: pasted documents, dated lines and quotations.
void mark_quoted(const Prose& prose, const TimeContext& said, const Policy& policy,
                 std::vector<Framing>& frames);

}  // namespace nowline::discourse
