#pragma once

#include <functional>
#include <optional>
#include <span>

#include "retrieval/block.hpp"
#include "retrieval/codes.hpp"
#include "retrieval/heading.hpp"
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

/// How many hits beyond the top k are searched for a newer version of one within it.
constexpr std::size_t version_reach = 30;

/// A chunk that had been written, and had come into force, by the question's as-of.
struct Candidate {
  static bool is_seen(const Facts& facts, const Question& question) {
    const auto [created_at, valid_from, valid_until] = dates_for(facts, question);
    return facts.live != 0 && created_at <= question.as_of && valid_from <= question.as_of &&
           (question.as_of < valid_until || facts.key != 0);
  }
  /// The present is the same instant for everyone, but the end of a day that was named is not.
  static Dates dates_for(const Facts& facts, const Question& question) {
    return question.is_moved ? question.as_asked(facts.dates) : facts.dates;
  }

  Candidate(Number own_number, const Facts& facts, const Question& question)
      : number(own_number),
        expired(dates_for(facts, question).valid_until <= question.as_of),
        keyed(facts.key != 0),
        fit(question.has_window() ? fit_of(facts, question) : Fit::outside) {}

  /// How it stands to the question's window, from the worst.
  enum class Fit : std::uint8_t { outside, near, speaks_of, within };
  static Fit fit_of(const Facts& facts, const Question& question);

  Number number;
  Interval similarity;
  /// An expired one is never a hit, but still supersedes.
  bool expired;
  bool keyed;
  Fit fit;
};

/// Where the candidates are from.
class Source {
 public:
  virtual ~Source() = default;

  virtual const Facts& facts(Number number) const = 0;
  /// The exact values, for candidates whose intervals leave a doubt.
  virtual std::vector<float> similarities(std::span<const Number> numbers) = 0;
  virtual std::vector<Passage> passages(std::span<const Number> numbers) = 0;
  /// In order of number. A document that has none may be left out, if the one before has none
  /// either.
  virtual std::vector<const Heading*> headings() = 0;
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
  /// The first hits are a series, in the question's order.
  bool is_ordered = false;
};

/// The true top `k`. With `needs_match`, a chunk with no similarity is no hit.
Ranking rank(std::vector<Candidate> candidates, Source& source, const Question& question,
             const Formula& formula, std::size_t k, bool needs_match);

/// What `ranking_of` gives. If the window holds nothing and the question may be about a past state,
/// its as-of first moves to the window's end: last year's policy may date from long before. A
/// window that is still to come is dropped instead.
Ranking rank_or_look_back(Question& question, const std::function<Ranking()>& ranking_of);

/// Moves the newest of near-identical documents to the place of the best of them.
void put_newer_versions_first(std::vector<Hit>& hits, std::string_view question);

}  // namespace nowline::retrieval
