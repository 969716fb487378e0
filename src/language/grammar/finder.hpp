#pragma once

#include <optional>
#include <span>
#include <vector>

#include "language/grammar/engine.hpp"
#include "language/language.hpp"
#include "language/lexer/lexer.hpp"
#include "nowline/policy.hpp"

namespace nowline::language {

/// An expression and where it stands.
struct Found {
  NodeId node = NodeId::none;
  const Token* first = nullptr;
  const Token* end = nullptr;
  Evidence evidence = Evidence::certain;
  /// It goes on a list that the one before it is in.
  bool listed = false;
  /// It has taken something from the words around it.
  bool borrowed = false;
  /// Its own words are too little to show that it is about time.
  bool is_doubted = false;

  Span bytes() const { return {first->begin, end[-1].end}; }
};

/// Decides where the expressions of a text begin and end, and which of them to believe.
class Finder {
 public:
  Finder(std::string_view text, const Language& language, const Policy& policy);

  /// The expressions of the next island that has any. Empty at the end of the text. They and the
  /// tree last until the next call.
  std::span<const Found> next();
  /// The same with the doubted ones, for a reader who knows more than the words beside them.
  std::span<const Found> next_with_doubted();

  /// The one expression that is the whole text, but for a preposition or a full stop.
  std::optional<Found> whole_text();

  Tree& tree() { return parse_.tree; }
  /// Whose holidays these tokens imply, by their language.
  std::string_view region_of(const Token* first, const Token* end) const;

 private:
  bool next_island();
  void read_island();
  void leave_end_for_next_island();
  std::optional<Found> found_at(const Token* token);
  bool continues_list(const Found& next) const;
  bool joins_recurrence(Found& previous, const Found& next);
  void add(Found next);
  void share_period(Found& previous, Found& next);

  const Language& language_;
  Lexer lexer_;
  Parse parse_;
  std::vector<Found> found_;
  std::vector<Found> doubted_;
};

/// Throws Error if a text has more expressions than the policy allows.
void require_few_enough(std::size_t count, const Policy& policy);

}  // namespace nowline::language
