#pragma once

#include "discourse/use.hpp"

namespace nowline::discourse {

/// Which way a clause looks. Only grammar tells: "sales for March" may be a report or a forecast.
struct Leaning {
  Prefer direction = Prefer::none;
  Strength strength = Strength::weak;
  /// The speaker wants something done.
  bool acts = false;

  explicit operator bool() const { return direction != Prefer::none; }
};

/// By its own words alone.
Leaning leaning_of(const Prose::Clause& clause);

/// By a mention's own clause, or else by a neighbour that has a verb.
Leaning leaning_of(const Use& use);

}  // namespace nowline::discourse
