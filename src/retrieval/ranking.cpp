#include "retrieval/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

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
    return std::chrono::duration<double, std::chrono::days::period>(as_of_ - created_at).count();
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

}  // namespace

Ranking rank(std::vector<Candidate> candidates, Source& source, const Question& question,
             const Formula& formula, std::size_t k, bool needs_match) {
  std::vector<Candidate> within;
  if (question.has_window) {
    std::ranges::copy_if(candidates, std::back_inserter(within), &Candidate::in_window);
    drop_superseded_and_expired(within, source, formula.plain);
  }
  drop_superseded_and_expired(candidates, source, formula.plain);
  double best = best_similarity(candidates, source);

  Ranking ranking;
  if (question.has_window) {
    const double best_within = best_similarity(within, source);
    ranking.outside_window = within.empty() || best_within < least_relevance * best;
    if (!ranking.outside_window) {
      candidates = std::move(within);
      best = best_within;
    }
  }
  // "What changed last week?" has no words to match, and asks for all that there is.
  if (needs_match && (best > 0 || !question.has_window)) {
    std::erase_if(candidates,
                  [](const Candidate& candidate) { return candidate.similarity.high == 0; });
  }

  const Ranker ranker(source, question.as_of, formula, formula.plain ? 0 : least_relevance * best);
  ranking.hits = ranker.top(candidates, formula.plain ? k : k + version_reach);
  std::vector<Number> numbers;
  std::ranges::transform(ranking.hits, std::back_inserter(numbers), &Hit::number);
  std::vector<Passage> passages = source.passages(numbers);
  for (std::size_t index = 0; index < passages.size(); ++index) {
    ranking.hits[index].passage = std::move(passages[index]);
  }

  if (!formula.plain) {
    put_newer_versions_first(ranking.hits, question.words);
  }
  ranking.hits.resize(std::min(ranking.hits.size(), k));
  return ranking;
}

Ranking rank_or_look_back(Question& question, const std::function<Ranking()>& ranking_of) {
  Ranking now = ranking_of();
  const auto matches = [](const Hit& hit) { return hit.similarity > 0; };
  if (!question.stood_at || (!now.outside_window && std::ranges::any_of(now.hits, matches))) {
    return now;
  }

  const Instant asked_at = std::exchange(question.as_of, *question.stood_at);
  Ranking then = ranking_of();
  if (std::ranges::any_of(then.hits, matches)) {
    return then;
  }
  question.as_of = asked_at;
  return now;
}

}  // namespace nowline::retrieval
