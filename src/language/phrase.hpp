#pragma once

#include <memory>

#include "language/expression.hpp"
#include "nowline/policy.hpp"

namespace nowline {
struct Language;
}  // namespace nowline

namespace nowline::language {

/// An expression that has been parsed and not yet evaluated, for a reader who knows its context.
struct Phrase {
  /// Shared with its neighbours. More nodes may be added.
  std::shared_ptr<Tree> tree;
  NodeId root = NodeId::none;
  Span bytes;
  /// Its own words are too little to show that it is about time: "the 13th", "a week".
  bool is_doubted = false;
  /// It may be a count or a code, if there is no such date.
  bool is_certain = true;
  /// Its text alone would not give the same reading.
  bool needs_neighbours = false;

  template <class Type>
  const Type* as() const {
    return tree->get<Type>(root);
  }
  Shape shape() const { return tree->shape(root); }
};

/// In order. Throws Error as scan does.
std::vector<Phrase> phrases_in(std::string_view text, const Policy& policy,
                               const Language* language = nullptr);

/// Whether a word spells a number over one.
bool is_number(std::string_view word, const Language& language);

/// The one expression that is the whole text.
std::optional<Phrase> phrase_of(std::string_view text, const Policy& policy,
                                const Language* language = nullptr);

}  // namespace nowline::language
