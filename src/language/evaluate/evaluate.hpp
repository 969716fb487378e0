#pragma once

#include <bitset>

#include "language/evaluate/outcome.hpp"
#include "nowline/context.hpp"
#include "nowline/policy.hpp"

namespace nowline::language {

/// What the conversation adds to an expression's own words.
struct Bearing {
  Prefer direction = Prefer::none;
  /// The time that words such as "later" and "that day" count from. A recurrence begins with it.
  std::optional<Extent> earlier;
};

/// What an evaluation depended on.
struct Trace {
  std::bitset<static_cast<std::size_t>(Convention::comparison) + 1> conventions;
  bool read_now = false;
  bool read_date_order = false;
  bool read_festival = false;
  /// The words name no time unless there is an earlier one.
  bool needs_earlier = false;

  void add(Convention convention) { conventions.set(static_cast<std::size_t>(convention)); }
  bool has(Convention convention) const {
    return conventions[static_cast<std::size_t>(convention)];
  }
};

/// A resolution, with what a neighbouring comparison needs to know of it.
struct Evaluation {
  Resolution resolution;
  std::optional<Extent> extent;
  std::optional<node::Compared> compared;
  Trace trace;
};

/// Fills in all but the resolution's text.
Evaluation evaluate(const Tree& tree, NodeId root, const TimeContext& context, const Policy& policy,
                    const Bearing& bearing = {});

/// Gives a comparison word the window that it names, and adds that to the base's comparisons.
void compare(Evaluation& word, Evaluation& base, const TimeContext& context, const Policy& policy);

}  // namespace nowline::language
