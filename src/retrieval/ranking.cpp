#include "retrieval/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "retrieval/series.hpp"

namespace nowline::retrieval {
namespace {

void drop_superseded_and_expired(std::vector<Candidate>& candidates, const Source& source,
                                 bool plain) {
  std::unordered_map<std::uint64_t, std::pair<Instant, Instant>> newest;
  for (const Candidate& candidate : candidates) {
    if (candidate.keyed) {
      const Facts& facts = source.facts(candidate.number);
      auto& edition = newest.try_emplace(facts.key, facts.dates.edition()).first->second;
      edition = std::max(edition, facts.dates.edition());
    }
  }
  if (newest.empty()) {
    return;
  }
  std::erase_if(candidates, [&](const Candidate& candidate) {
    const Facts& facts = source.facts(candidate.number);
    return candidate.expired ||
           (candidate.keyed && !plain && facts.dates.edition() < newest[facts.key]);
  });
}

void settle(const std::vector<Candidate*>& candidates, Source& source) {
  std::vector<Candidate*> doubtful;
  std::vector<Number> numbers;
  for (Candidate* candidate : candidates) {
    if (candidate->similarity.low != candidate->similarity.high) {
      numbers.push_back(doubtful.emplace_back(candidate)->number);
    }
  }
  const std::vector<float> exact = source.similarities(numbers);
  for (std::size_t index = 0; index < exact.size(); ++index) {
    doubtful[index]->similarity = {exact[index], exact[index]};
  }
}

double best_similarity(std::vector<Candidate>& candidates, Source& source) {
  float best = 0;
  std::vector<Candidate*> contenders;
  for (Candidate& candidate : candidates) {
    if (candidate.similarity.high > best) {
      contenders.push_back(&candidate);
      best = std::max(best, candidate.similarity.low);
    }
  }
  std::erase_if(contenders, [best](const Candidate* one) { return one->similarity.high <= best; });
  settle(contenders, source);
  for (const Candidate* contender : contenders) {
    best = std::max(best, contender->similarity.low);
  }
  return best;
}

class Ranker {
 public:
  Ranker(Source& source, Instant as_of, const Formula& formula, double floor)
      : source_(source), as_of_(as_of), formula_(formula), floor_(floor) {}

  // A score never falls as similarity rises, so a candidate's high bound gives its best possible
  // score. Once the leaders by that score are all exact, nobody else can pass them.
  std::vector<Hit> top(std::vector<Candidate>& candidates, std::size_t count) const {
    for (std::size_t settled = 2 * count;; settled *= 4) {
      const std::vector<Standing> leaders = leaders_of(candidates, settled);
      std::vector<Candidate*> chosen;
      std::ranges::transform(leaders, std::back_inserter(chosen), &Standing::candidate);
      settle(chosen, source_);

      std::vector<Standing> exact;
      std::ranges::transform(chosen, std::back_inserter(exact),
                             [this](Candidate* one) { return standing_of(*one); });
      std::ranges::sort(exact, std::less());
      exact.resize(std::min(exact.size(), count));
      if (leaders.size() == candidates.size() || !(leaders.back() < exact.back())) {
        std::vector<Hit> hits;
        std::ranges::transform(exact, std::back_inserter(hits),
                               [this](const Standing& one) { return hit_of(*one.candidate); });
        return hits;
      }
    }
  }

  // A series matches as a whole, so each member has the similarity of the best.
  std::vector<Hit> of(const Series& series, std::size_t count) const {
    std::vector<Hit> hits;
    for (const Candidate* member :
         std::span(series.members).first(std::min(count, series.members.size()))) {
      Candidate own = *member;
      own.similarity.high = std::max(series.similarity, static_cast<float>(floor_));
      hits.push_back(hit_of(own));
    }
    return hits;
  }

 private:
  // The better comes first: by score, then the newer, then the one stored first.
  struct Standing {
    double score = 0;
    Instant created_at;
    Candidate* candidate = nullptr;

    bool operator<(const Standing& other) const {
      return std::tie(other.score, other.created_at, candidate->number) <
             std::tie(score, created_at, other.candidate->number);
    }
  };

  double age_days(Instant created_at) const {
    return std::chrono::duration<double, std::chrono::days::period>(std::max(as_of_, created_at) -
                                                                    created_at)
        .count();
  }

  double recency(double similarity, Instant created_at) const {
    return similarity < floor_ ? 0 : std::exp2(-age_days(created_at) / formula_.half_life_days);
  }

  Standing standing_of(Candidate& candidate) const {
    const Instant created_at = source_.facts(candidate.number).dates.created_at;
    const double similarity = candidate.similarity.high;
    return {formula_.alpha * similarity + (1 - formula_.alpha) * recency(similarity, created_at),
            created_at, &candidate};
  }

  Hit hit_of(Candidate& candidate) const {
    const Standing standing = standing_of(candidate);
    const double similarity = candidate.similarity.high;
    return {.number = candidate.number,
            .score = standing.score,
            .similarity = similarity,
            .recency = recency(similarity, standing.created_at),
            .age_days = age_days(standing.created_at),
            .relevant = similarity >= floor_};
  }

  std::vector<Standing> leaders_of(std::vector<Candidate>& candidates, std::size_t count) const {
    std::vector<Standing> heap;  // The worst leader is at its front.
    for (Candidate& candidate : candidates) {
      const double similarity = candidate.similarity.high;
      const double if_newest =
          formula_.alpha * similarity + (similarity < floor_ ? 0 : 1 - formula_.alpha);
      if (heap.size() == count && if_newest < heap.front().score) {
        continue;
      }
      if (const Standing standing = standing_of(candidate);
          heap.size() < count || standing < heap.front()) {
        heap.push_back(standing);
        std::ranges::push_heap(heap, std::less());
      }
      if (heap.size() > count) {
        std::ranges::pop_heap(heap, std::less());
        heap.pop_back();
      }
    }
    std::ranges::sort_heap(heap, std::less());
    return heap;
  }

  Source& source_;
  Instant as_of_;
  const Formula& formula_;
  double floor_;
};

using Fit = Candidate::Fit;

struct Scope {
  std::vector<Candidate> candidates;
  double best = 0;
  bool is_outside = false;
};

Scope scope_of(std::vector<Candidate> candidates, Source& source, bool plain) {
  drop_superseded_and_expired(candidates, source, plain);
  const double best = best_similarity(candidates, source);
  return {std::move(candidates), best};
}

// The window, unless the days around it match much better, or all time far better. What happens on
// one day is often reported on the next.
Scope scope_for(std::vector<Candidate> candidates, Source& source, const Question& question,
                bool plain) {
  constexpr double least_beside_near = 0.7;
  constexpr double least_beside_all = 0.35;
  if (!question.has_window()) {
    return scope_of(std::move(candidates), source, plain);
  }
  const auto at_least = [&](Fit fit) {
    std::vector<Candidate> some;
    std::ranges::copy_if(candidates, std::back_inserter(some),
                         [fit](const Candidate& one) { return one.fit >= fit; });
    return scope_of(std::move(some), source, plain);
  };
  // The latest release of 2023 came out in 2023, whatever year it speaks of.
  Scope within =
      at_least(question.order == Order::none || question.is_ahead ? Fit::speaks_of : Fit::within);
  Scope near = at_least(Fit::near);
  Scope all = scope_of(std::move(candidates), source, plain);
  near.is_outside = all.is_outside = true;
  const bool is_within = !within.candidates.empty() && within.best >= least_beside_near * near.best;
  Scope& own = is_within || near.best == 0 ? within : near;
  return std::move(!own.candidates.empty() && own.best >= least_beside_all * all.best ? own : all);
}

void load_passages(std::vector<Hit>& hits, Source& source) {
  std::vector<Number> numbers;
  std::ranges::transform(hits, std::back_inserter(numbers), &Hit::number);
  std::vector<Passage> passages = source.passages(numbers);
  for (std::size_t index = 0; index < passages.size(); ++index) {
    hits[index].passage = std::move(passages[index]);
  }
}

}  // namespace

Candidate::Fit Candidate::fit_of(const Facts& facts, const Question& question) {
  const auto [in_force, written] = question.as_asked(facts.dates).edition();
  if (question.in_window(written) || question.in_window(in_force)) {
    return Fit::within;
  }
  return !question.is_ahead && question.in_window(written, question.margin) ? Fit::near
                                                                            : Fit::outside;
}

Ranking rank(std::vector<Candidate> candidates, Source& source, const Question& question,
             const Formula& formula, std::size_t k, bool needs_match) {
  Scope scope = scope_for(std::move(candidates), source, question, formula.plain);
  const Ranker ranker(source, question.as_of, formula,
                      formula.plain ? 0 : least_relevance * scope.best);
  const Series series = question.order == Order::none || formula.plain
                            ? Series()
                            : series_asked_for(question, scope.candidates, source);
  Ranking ranking{ranker.of(series, k), scope.is_outside, !series.members.empty()};
  load_passages(ranking.hits, source);
  // A fix to an old line may be newer, and replaces nothing.
  for (std::size_t index = 1; question.order == Order::latest &&
                              index < std::min(series.versions.size(), ranking.hits.size());
       ++index) {
    if (is_lower_version(series.versions[index], series.versions.front())) {
      ranking.hits[index].superseded_by = ranking.hits.front().passage.id;
    }
  }

  // "What changed last week?" has no words to match, and asks for all that there is.
  const bool drops_unmatched = needs_match && (scope.best > 0 || !question.has_window());
  std::erase_if(scope.candidates, [&](const Candidate& one) {
    return (drops_unmatched && one.similarity.high == 0) ||
           std::ranges::find(ranking.hits, one.number, &Hit::number) != ranking.hits.end();
  });
  if (const std::size_t left = k - ranking.hits.size(); left > 0) {
    std::vector<Hit> rest =
        ranker.top(scope.candidates, formula.plain ? left : left + version_reach);
    load_passages(rest, source);
    if (!formula.plain) {
      put_newer_versions_first(rest, question.words);
    }
    rest.resize(std::min(rest.size(), left));
    std::ranges::move(rest, std::back_inserter(ranking.hits));
  }
  return ranking;
}

Ranking rank_or_look_back(Question& question, const std::function<Ranking()>& ranking_of) {
  Ranking now = ranking_of();
  const auto matches = [](const Hit& hit) { return hit.similarity > 0; };
  if (question.is_ahead && (now.outside_window || now.hits.empty())) {
    question.drop_window();
    return ranking_of();
  }
  // A report of the days around it is better than how things stood before.
  const bool is_near =
      !now.hits.empty() &&
      question.in_window(now.hits.front().passage.dates.created_at, question.margin);
  if (!question.stood_at ||
      ((!now.outside_window || is_near) && std::ranges::any_of(now.hits, matches))) {
    return now;
  }

  Question asked = question;
  question.as_of = *question.stood_at;
  question.is_moved = true;
  Ranking then = ranking_of();
  if (std::ranges::any_of(then.hits, matches)) {
    return then;
  }
  question = std::move(asked);
  return now;
}

}  // namespace nowline::retrieval
