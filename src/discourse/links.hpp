#pragma once

#include "discourse/sources.hpp"

namespace nowline::discourse {

/// Gives a mention's footing its direction, and the earlier time that it depends on, if any.
void find_footing(const Sources& sources, std::size_t index, const Use& use, const Leaning& leaning,
                  const Circumstances& circumstances);

}  // namespace nowline::discourse
