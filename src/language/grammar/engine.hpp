#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "language/expression.hpp"
#include "language/grammar/limits.hpp"
#include "language/lexer/token.hpp"

// What runs the rules of data/language, once the build has compiled them. docs/languages.md has
// their syntax.
namespace nowline::language {

/// How sure a rule is that its words are about time at all.
enum class Evidence : std::uint8_t {
  /// Only when they are the whole text, or go on a list of dates: "1/2", "sat".
  doubtful,
  /// Unless a label comes before them, a measure after, or there is no such date: "2019", "3/15".
  likely,
  certain,
};

template <class Value>
constexpr Value absent = Value();
template <>
inline constexpr NodeId absent<NodeId> = NodeId::none;

/// Some tokens, and what they mean. It is false if there are none to be had.
template <class Value>
struct Read {
  explicit operator bool() const { return end != nullptr; }

  Value value = absent<Value>;
  Evidence evidence = Evidence::certain;
  const Token* begin = nullptr;
  const Token* end = nullptr;
};

using Match = Read<NodeId>;

/// The state of parsing one island.
class Parse {
 public:
  void begin(std::span<const Token> tokens);

  /// Those of all the island's words from this one on.
  const Tags& tags_from(const Token* at) const {
    return tags_from_[std::min(static_cast<std::size_t>(at - island.data()), island.size())];
  }

  /// What a rule reads at a token, which is worked out once. That keeps parsing linear.
  template <class Value>
  Read<Value> remembered(std::size_t slot, const Token* at,
                         Read<Value> (*rule)(Parse&, const Token*)) {
    // Deeper than any real phrase. Past it, what remains is an unknown event, so the whole is
    // refused.
    constexpr int deepest = 48;
    const auto index = static_cast<std::size_t>(at - island.data());
    if (index >= island.size() || depth_ >= deepest) {
      return {};
    }
    auto& all = std::get<std::vector<Read<Value>>>(results_);
    std::uint32_t& known = known_[index][slot];
    if (known == untried) {
      known = failed;
      ++depth_;
      const Read<Value> found = rule(*this, at);
      --depth_;
      if (found) {
        known = static_cast<std::uint32_t>(all.size()) + first_result;
        all.push_back(found);
      }
    }
    return known == failed ? Read<Value>() : all[known - first_result];
  }

  std::string_view text;
  /// Its place among all languages, and a bit for each folder whose rules are in force.
  std::size_t language = 0;
  std::uint32_t folders = 0;
  /// Of the locale, or empty.
  std::string_view region;
  /// In which the fiscal year begins.
  int fiscal_month = 1;
  std::span<const Token> island;
  Tree tree;

 private:
  static constexpr std::uint32_t untried = 0;
  static constexpr std::uint32_t failed = 1;
  static constexpr std::uint32_t first_result = 2;

  std::vector<Tags> tags_from_;
  std::vector<std::array<std::uint32_t, most_remembered>> known_;
  std::tuple<std::vector<Match>, std::vector<Read<double>>, std::vector<Read<Amount>>,
             std::vector<Read<TimeOfDay>>>
      results_;
  int depth_ = 0;
};

/// Keeps the longer. Of two as long it keeps the first, unless only the second is more than
/// doubtful.
template <class Value>
void keep_longer(Read<Value>& best, const Read<Value>& other) {
  const bool is_surer = best.evidence == Evidence::doubtful && other.evidence != Evidence::doubtful;
  if (other && (!best || other.end > best.end || (other.end == best.end && is_surer))) {
    best = other;
  }
}

/// Moves past what a rule has read, if anything.
template <class Value>
bool take(Read<Value>& capture, const Read<Value>& found, const Token*& at) {
  capture = found;
  at = found ? found.end : at;
  return static_cast<bool>(found);
}

template <class Value>
bool pass(const Read<Value>& found, const Token*& at) {
  at = found ? found.end : at;
  return static_cast<bool>(found);
}

/// Ends a look at other tokens.
inline bool back(bool outcome, const Token*& at, const Token* to) {
  at = to;
  return outcome;
}

/// The longest expression of any kind that begins at a token. It is the rule `expression`.
Match expression_at(Parse& parse, const Token* at);

}  // namespace nowline::language
