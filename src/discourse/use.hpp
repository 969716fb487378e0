#pragma once

#include "discourse/fact.hpp"
#include "discourse/form.hpp"
#include "discourse/prose.hpp"

namespace nowline::discourse {

/// Which way a clause looks.
struct Leaning {
  Prefer direction = Prefer::none;
  Strength strength = Strength::weak;
  /// The speaker wants something done.
  bool acts = false;

  explicit operator bool() const { return direction != Prefer::none; }
};

/// By its own words alone.
Leaning leaning_of(const Prose& prose, const Prose::Clause& clause);

/// How the words around a mention use it.
struct Use {
  Use(const Prose& whole, const Prose::Time& own);

  /// By its own clause, or else by a neighbour that has a verb.
  Leaning leaning_in_message() const;
  /// Its clause has little else: "And April?", "Friday works".
  bool is_elliptical() const;
  /// No noun follows that it might count or describe.
  bool stands_free() const;
  bool is_replaced() const;
  /// Which way the clause moves a time by this length.
  Link movement() const;
  /// The last word of what it counts from, as in "a week before the wedding". Null if none is
  /// plain.
  const Prose::Word* event() const;
  /// From the verb that moves to this length, or the other way round.
  Span moving_words() const;

  const Prose& prose;
  const Prose::Time& time;
  const Prose::Clause& clause;
  const Prose::Sentence& sentence;
  const Prose::Word& next;
  /// Of the preposition and article before it, or within it.
  Cues lead;
};

}  // namespace nowline::discourse
