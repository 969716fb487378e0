#pragma once

#include <optional>
#include <span>

#include "retrieval/block.hpp"
#include "retrieval/codes.hpp"
#include "retrieval/question.hpp"

// score = α · similarity + (1 − α) · 0.5^(age_days / half_life_days)
namespace nowline::retrieval {

struct Formula {
  double alpha = 0.7;
  double half_life_days = 90;
  /// No newer version wins, and recency counts for irrelevant documents too.
  bool plain = false;
};

/// Below this share of the best similarity, a chunk is irrelevant, and being fresh does not help
/// it.
constexpr double least_relevance = 0.5;

/// A chunk that had been written, and had come into force, by the question's as-of.
struct Candidate {
  Number number = 0;
  Interval similarity;
  /// An expired one is never a hit, but still supersedes.
  bool expired = false;
  bool keyed = false;
  bool in_window = false;

  static std::optional<Candidate> of(Number number, const Facts& facts, const Question& question) {
    const Dates& dates = facts.dates;
    const bool expired = dates.valid_until <= question.as_of;
    if (facts.live == 0 || dates.created_at > question.as_of || dates.valid_from > question.as_of ||
        (expired && facts.key == 0)) {
      return std::nullopt;
    }
    const bool in_window =
        question.has_window &&
        (question.in_window(dates.created_at) ||
         (dates.valid_from != Instant::min() && question.in_window(dates.valid_from)));
    return Candidate{number, {}, expired, facts.key != 0, in_window};
  }
};

/// Where the candidates are from.
class Source {
 public:
  virtual ~Source() = default;

  virtual const Facts& facts(Number number) const = 0;
  /// The exact values, for candidates whose intervals leave a doubt.
  virtual std::vector<float> similarities(std::span<const Number> numbers) = 0;
  virtual std::vector<Passage> passages(std::span<const Number> numbers) = 0;
};

struct Hit {
  Number number = 0;
  Passage passage;
  double score = 0;
  double similarity = 0;
  double recency = 0;
  double age_days = 0;
  bool relevant = true;
  /// The id of a newer near-identical document, which was put before it whatever their scores.
  std::string superseded_by;
};

struct Ranking {
  std::vector<Hit> hits;
  /// The window held nothing on the question, so the hits are from outside it.
  bool outside_window = false;
};

/// The true top `k`. With `needs_match`, a chunk with no similarity is no hit.
Ranking rank(std::vector<Candidate> candidates, Source& source, const Question& question,
             const Formula& formula, std::size_t k, bool needs_match);

/// Moves the newest of near-identical documents to the place of the best of them.
void put_newer_versions_first(std::vector<Hit>& hits, std::string_view question);

}  // namespace nowline::retrieval
