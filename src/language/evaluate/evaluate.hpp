#pragma once

#include "language/evaluate/outcome.hpp"
#include "nowline/context.hpp"
#include "nowline/policy.hpp"

namespace nowline::language {

/// A resolution, with what a neighbouring comparison needs to know of it.
struct Evaluation {
  Resolution resolution;
  std::optional<Extent> extent;
  std::optional<node::Compared> compared;
};

/// Fills in all but the resolution's text.
Evaluation evaluate(const Tree& tree, NodeId root, const TimeContext& context,
                    const Policy& policy);

/// Gives a comparison word the window that it names, and adds that to the base's comparisons.
void compare(Evaluation& word, Evaluation& base, const TimeContext& context, const Policy& policy);

}  // namespace nowline::language
