#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "language/expression.hpp"
#include "language/lexer/token.hpp"

namespace nowline::language {

/// How sure a rule is that its words are about time at all.
enum class Evidence {
  /// Only when they are the whole text, or go on a list of dates: "1/2", "sat".
  doubtful,
  /// Unless a label comes before them, a measure after, or there is no such date: "2019", "3/15".
  likely,
  certain,
};

/// Its fields are in the order that lets it be returned in registers.
struct Match {
  NodeId node = NodeId::none;
  Evidence evidence = Evidence::certain;
  const Token* end = nullptr;

  explicit operator bool() const { return end != nullptr; }
};

class Cursor;
using Rule = Match (*)(Cursor);

/// What one language contributes. A rule takes its cursor by value, so failing costs no undoing.
struct Grammar {
  /// Whether the language's rules can begin with this token.
  bool (*begins)(const Token&);
  /// A day or a period, with no clock time.
  Rule point;
  /// Ranges, recurrences and whatever else is not a point.
  Rule expression;
  /// Adds one more fact about the time of day, and moves past it.
  bool (*time_piece)(Cursor&, TimeOfDay&);
  /// Whether a token is in a script that no other language here is written in.
  bool (*owns)(const Token&) = [](const Token& /*token*/) { return false; };
  /// Whether one of its own tokens is a number, which a numeral beside it would be part of.
  bool (*is_number)(const Token&) = nullptr;
  /// Whether the year is said before what it holds.
  bool year_first = false;
};

/// The state of parsing one island.
struct Parse {
  struct Known {
    std::optional<Match> point;
    std::optional<Match> moment;
  };

  std::string_view text;
  std::span<const Grammar> grammars;
  std::span<const Token> island;
  /// Those of all its words.
  Tags tags;
  Tree tree;
  /// What each position was found to begin, which keeps parsing linear.
  std::vector<Known> known;
  int depth = 0;
};

class Cursor {
 public:
  Cursor(Parse& parse, const Token* token) : parse_(&parse), token_(token) {}

  Parse& parse() const { return *parse_; }
  const Token* position() const { return token_; }

  /// Up to Lexer::margin tokens beyond the island may be looked at.
  const Token& peek(int offset = 0) const { return token_[offset]; }
  const Token& previous() const { return token_[-1]; }
  bool sees(Tag tag, int offset = 0) const { return token_[offset].is(tag); }
  bool sees_unit(Unit unit, int offset = 0) const { return peek(offset).means(Tag::unit, unit); }

  const Token& advance() { return *token_++; }

  bool skip(Tag tag) { return skip_if(sees(tag)); }
  bool skip_joined(Tag tag) { return skip_if(peek().is_joined(tag)); }
  bool skip_unit(Unit unit) { return skip_if(sees_unit(unit)); }
  bool skip_if(bool condition) {
    token_ += condition ? 1 : 0;
    return condition;
  }

  /// Moves past a word with this tag, and gives the tag's value.
  template <class Value = int>
  std::optional<Value> take(Tag tag) {
    return sees(tag) ? std::optional(static_cast<Value>(advance().value(tag))) : std::nullopt;
  }

  /// Moves past a run of so many digits.
  std::optional<std::int64_t> take_digits(int least, int most) {
    const bool fits = peek().digits >= least && peek().digits <= most;
    return fits ? std::optional(advance().number) : std::nullopt;
  }

  /// Moves past what a rule reads, if it reads anything.
  Match read(Rule rule) {
    const Match found = rule(*this);
    token_ = found ? found.end : token_;
    return found;
  }

  Cursor after(const Match& match) const { return {*parse_, match.end}; }
  Cursor ahead(int count) const { return {*parse_, token_ + count}; }

  const Tree& tree() const { return parse_->tree; }
  Shape shape(const Match& match) const { return tree().shape(match.node); }
  NodeId add(const Node& node) const { return parse_->tree.add(node); }

  /// A match of everything that this cursor has moved past.
  Match match(NodeId node, Evidence evidence = Evidence::certain) const {
    return {node, evidence, token_};
  }
  Match match(const Node& node, Evidence evidence = Evidence::certain) const {
    return match(add(node), evidence);
  }

 private:
  Parse* parse_;
  const Token* token_;
};

/// The longer match. Of two as long, the first, unless only the second is more than doubtful.
inline Match longer(Match first, Match second) {
  if (!second) {
    return first;
  }
  const bool surer = first.evidence == Evidence::doubtful && second.evidence != Evidence::doubtful;
  const bool better = !first || second.end > first.end || (second.end == first.end && surer);
  return better ? second : first;
}

template <class... Rules>
Match longest(Cursor at, Rules... rules) {
  Match best;
  ((best = longer(best, rules(at))), ...);
  return best;
}

/// A rule that is tried only in an island with one of these words. Most islands lack what most
/// rules need, and this finds that out at once.
template <Rule rule, Tag... any>
Match needing(Cursor at) {
  constexpr Tags tags{any...};
  return at.parse().tags.has_any(tags) ? rule(at) : Match();
}

/// A rule that is tried only at one of these words.
template <Rule rule, Tag... any>
Match opened_by(Cursor at) {
  constexpr Tags tags{any...};
  return at.peek().word->tags.has_any(tags) ? rule(at) : Match();
}

constexpr Evidence likely_if(bool condition) {
  return condition ? Evidence::likely : Evidence::doubtful;
}

constexpr Evidence certain_if(bool condition) {
  return condition ? Evidence::certain : Evidence::doubtful;
}

}  // namespace nowline::language
