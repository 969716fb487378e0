#pragma once

#include "discourse/fact.hpp"
#include "discourse/form.hpp"
#include "discourse/prose.hpp"

namespace nowline::discourse {

/// What a time is to its clause.
enum class Function {
  /// "On Friday", or with no preposition.
  adverbial,
  /// "For Friday", "to Friday".
  target,
  /// "From Friday".
  source,
  /// "Friday's report", "the Friday meeting".
  modifier,
  /// "About Friday", "a Friday".
  topic,
  /// "It is Friday".
  predicate,
};

/// How the words around a mention use it.
struct Use {
  Use(const Prose& whole, const Prose::Time& own);

  /// Its clause has little else: "And April?", "Friday works".
  bool is_elliptical() const;
  /// No noun follows that it might count or describe.
  bool stands_free() const;
  bool is_placed() const { return lead.has_any(placing); }
  /// It is one end of a count: "How long until Friday?"
  bool is_counted() const;
  bool is_replaced() const;
  /// Its verb moves only the end of something.
  bool extends() const;
  /// Which way the clause moves a time by this length.
  Link movement() const;
  /// The last word of what it counts from, as in "a week before the wedding". Null if none is
  /// plain.
  const Prose::Word* event() const;
  /// From the verb that moves to this length, or the other way round.
  Span moving_words() const;
  /// The words of its clause that stand before it, or the nearest of them.
  Prose::Run before() const;

  const Prose& prose;
  const Prose::Time& time;
  const Prose::Clause& clause;
  const Prose::Sentence& sentence;
  const Prose::Word& next;
  /// Of the preposition and article before it, or within it.
  Cues lead;
  Function function = Function::adverbial;
};

}  // namespace nowline::discourse
