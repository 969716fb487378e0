#include <algorithm>
#include <cmath>
#include <cstring>
#include <queue>
#include <span>
#include <unordered_map>

#include <nlohmann/json.hpp>

#include "retrieval/collections.hpp"
#include "retrieval/own_dates.hpp"

namespace nowline::retrieval {
namespace {

// BM25's usual constants.
constexpr float saturation = 1.2F;
constexpr float length_weight = 0.75F;
constexpr float common_word_weight = 0.1F;
// Under 1, so that in "what about EU orders?" the EU outweighs the US of the turn before.
constexpr float earlier_word_weight = 0.7F;
// The vector's part of a hybrid similarity.
constexpr float vector_share = 0.5F;

/// The similarity below which a chunk cannot be a hit: enough others are nearer, and it is too far
/// for its recency to count.
class Cut {
 public:
  explicit Cut(std::size_t hits) : hits_(hits) {}

  float level() const { return level_; }

  void add(float similarity) {
    if (nearest_.size() == hits_ && similarity <= nearest_.top()) {
      return;
    }
    best_ = std::max(best_, similarity);
    nearest_.push(similarity);
    if (nearest_.size() > hits_) {
      nearest_.pop();
      const float level = std::min(nearest_.top(), static_cast<float>(least_relevance) * best_);
      // A negative cosine counts as 0, and so ties with those at 0.
      level_ = level > 0 ? level : level_;
    }
  }

 private:
  std::size_t hits_;
  std::priority_queue<float, std::vector<float>, std::greater<>> nearest_;
  float best_ = 0;
  float level_ = -2;
};

std::vector<Number> places_to_read(const Block& block, const std::vector<Interval>& cosines,
                                   float cut) {
  std::vector<Number> places;
  const std::span<const Interval> bounds(cosines.data(), block.facts.size());
  const bool has_keys = block.has_keys;
  for (Number place = 0; place < bounds.size(); ++place) {
    // A far chunk still supersedes a near one with its key.
    if (bounds[place].high >= cut || (has_keys && block.facts[place].key != 0)) [[unlikely]] {
      __builtin_prefetch(&block.facts[place]);
      places.push_back(place);
    }
  }
  return places;
}

class Searcher final : public Source {
 public:
  Searcher(Shelf& shelf, const Collections::Snapshot& snapshot, const Search& search)
      : shelf_(shelf),
        snapshot_(snapshot),
        search_(search),
        own_(search.question.words),
        earlier_(search.question.earlier_words) {
    std::erase_if(earlier_.rare,
                  [this](Term term) { return std::ranges::binary_search(own_.rare, term); });
  }

  Ranking run() {
    select();
    if (search_.question.has_window()) {
      find_those_that_speak_of_window();
    }
    score_words();
    if (search_.vector.empty()) {
      for (Candidate& candidate : candidates_) {
        candidate.similarity.low = candidate.similarity.high = fused(candidate.number, 0);
      }
    } else if (shelf_.scans_vectors() && !candidates_.empty()) {
      bound_by_nearest();
    }
    return rank(std::move(candidates_), *this, search_.question, search_.formula, search_.k,
                search_.vector.empty());
  }

  const Facts& facts(Number number) const override {
    return snapshot_.blocks[number / Block::capacity]->facts[number % Block::capacity];
  }

  std::vector<float> similarities(std::span<const Number> numbers) override {
    std::vector<float> exact;
    for (std::size_t first = 0; first < numbers.size(); first += Block::capacity) {
      for (const Vector& vector : shelf_.vectors(numbers.subspan(
               first, std::min<std::size_t>(Block::capacity, numbers.size() - first)))) {
        exact.push_back(
            fused(numbers[exact.size()], static_cast<float>(dot(vector, search_.vector))));
      }
    }
    return exact;
  }

  std::vector<Passage> passages(std::span<const Number> numbers) override {
    return shelf_.chunks(numbers);
  }

  std::vector<const Heading*> headings() override {
    std::vector<const Heading*> all;
    for (std::size_t index = 0; index < snapshot_.headings.size(); ++index) {
      Collections::Headings& block = *snapshot_.headings[index];
      const std::lock_guard lock(block.mutex);
      if (!block.read) {
        block.read = headings_of(static_cast<Number>(index * Block::capacity));
      }
      std::ranges::transform(*block.read, std::back_inserter(all),
                             [](const Heading& one) { return &one; });
    }
    return all;
  }

 private:
  std::vector<Heading> headings_of(Number first) {
    std::vector<Heading> read;
    shelf_.each_opening(
        first, first + Block::capacity, [&read](Number number, const Passage& opening) {
          Heading heading = Heading::of(number, opening);
          if (!heading.words.empty() || read.empty() || !read.back().words.empty()) {
            read.push_back(std::move(heading));
          }
        });
    return read;
  }

  float fused(Number number, float cosine) const {
    cosine = std::clamp(cosine, 0.0F, 1.0F);
    if (word_scores_.empty()) {
      return cosine;
    }
    return search_.vector.empty()
               ? word_scores_[number]
               : vector_share * cosine + (1 - vector_share) * word_scores_[number];
  }

  // One pass over each block: the bounds of its cosines, its dates and its metadata.
  void select() {
    const bool by_codes = !search_.vector.empty() && !shelf_.scans_vectors();
    const auto coded = by_codes ? std::optional(CodedQuery(search_.vector)) : std::nullopt;
    // BM25, a window and a series need every candidate, and by the plain formula any fresh one may
    // win.
    const bool may_cut = by_codes && !search_.question.has_window() &&
                         search_.question.order == Order::none && !search_.formula.plain &&
                         !has_matching_word();
    Cut cut(search_.k + version_reach);
    std::vector<Interval> cosines(Block::capacity);

    Number next = 0;
    for (const auto& block : snapshot_.blocks) {
      const Number first = std::exchange(next, next + Block::capacity);
      if (!block->may_be_seen_at(search_.question.as_of)) {
        continue;
      }
      std::vector<bool> wanted(block->metadata.size(), true);
      for (std::size_t index = 0; search_.filter && index < wanted.size(); ++index) {
        wanted[index] = search_.filter(parse_json(block->metadata[index]));
      }
      if (coded) {
        coded->bound_cosines(block->codes, cosines);
      }

      for (const Number place : places_to_read(*block, cosines, cut.level())) {
        const Facts& facts = block->facts[place];
        if (!Candidate::is_seen(facts, search_.question) || !wanted[facts.metadata]) {
          continue;
        }
        Candidate& candidate = candidates_.emplace_back(first + place, facts, search_.question);
        candidate.similarity = {std::clamp(cosines[place].low, 0.0F, 1.0F),
                                std::clamp(cosines[place].high, 0.0F, 1.0F)};
        total_length_ += facts.length;
        if (may_cut && !candidate.keyed) {
          cut.add(candidate.similarity.low);
        }
      }
    }
  }

  bool has_matching_word() {
    bool found = false;
    for (const AskedTerms* terms : {&own_, &earlier_}) {
      shelf_.each_posting_list(terms->rare, [&found](auto&&... /*list*/) { found = true; });
    }
    return found;
  }

  using Holders = std::vector<std::pair<Candidate*, float>>;

  // For each term that has any: the candidates that have it, and how often.
  void each_holders(std::span<const Term> terms, const std::function<void(const Holders&)>& use) {
    Holders holders;
    Term last = 0;
    const auto flush = [&] {
      if (!holders.empty()) {
        use(holders);
        holders.clear();
      }
    };
    shelf_.each_posting_list(terms, [&](Term term, Number group, std::string_view bytes) {
      if (std::exchange(last, term) != term) {
        flush();
      }
      auto candidate = candidates_.begin();
      for (Posting posting; bytes.size() >= sizeof posting && candidate != candidates_.end();
           bytes.remove_prefix(sizeof posting)) {
        std::memcpy(static_cast<void*>(&posting), bytes.data(), sizeof posting);
        const Number number = group * Posting::group_size + posting.place_in_group;
        // No two have one number, so it is at most this far on.
        const auto reach = std::min<std::ptrdiff_t>(number - std::min(number, candidate->number),
                                                    candidates_.end() - candidate - 1);
        candidate = candidate[reach].number == number
                        ? candidate + reach
                        : std::ranges::lower_bound(candidate, candidate + reach + 1, number, {},
                                                   &Candidate::number);
        if (candidate != candidates_.end() && candidate->number == number) {
          holders.emplace_back(&*candidate, posting.count);
        }
      }
    });
    flush();
  }

  void find_those_that_speak_of_window() {
    const Question& question = search_.question;
    const auto admit = [&](Candidate& one) {
      // What was written before a day that has since come could only foretell it.
      const bool foretells = !question.is_ahead && facts(one.number).dates.created_at <
                                                       question.reading.value().instants.from;
      one.fit = std::max(one.fit, foretells ? Candidate::Fit::near : Candidate::Fit::speaks_of);
    };
    const auto each_filed = [&](Filed as, const auto& use) {
      std::vector<Term> days;
      for (const Reading& window : question.windows) {
        std::ranges::copy(terms_to_find(window.range, Zone::utc().at(question.as_of).date, as),
                          std::back_inserter(days));
      }
      each_holders(distinct(std::move(days)), [&](const Holders& holders) {
        std::ranges::for_each(std::views::keys(holders), [&](Candidate* one) { use(*one); });
      });
    };
    each_filed(Filed::spoken_of, admit);
    each_filed(Filed::updated,
               [](Candidate& one) { one.fit = std::max(one.fit, Candidate::Fit::speaks_of); });

    // A chunk from before own dates were read is about 2018 if it says "2018". So is one that has
    // the year in a name, where it may be no date at all.
    const std::vector<Term> words =
        distinct(terms_of(question.may_be_a_name ? question.expression : ""));
    std::unordered_map<Candidate*, std::size_t> matches;
    each_holders(words, [&](const Holders& holders) {
      for (Candidate* one : std::views::keys(holders)) {
        if ((words.size() == 1 || facts(one->number).live != Facts::with_own_dates) &&
            ++matches[one] == words.size()) {
          admit(*one);
        }
      }
    });
  }

  // BM25 over the candidates alone, so that what was written later cannot change a replayed search.
  void score_words() {
    const auto count = static_cast<float>(candidates_.size());
    const float usual_length = static_cast<float>(total_length_) / count;
    float best = 0;
    float share = 1;
    const auto add = [&](const Holders& holders) {
      const auto held = static_cast<float>(holders.size());
      const float weight = std::log(1 + (count - held + 0.5F) / (held + 0.5F)) * share;
      word_scores_.resize(shelf_.collection.numbered);
      for (const auto& [candidate, times] : holders) {
        float& score = word_scores_[candidate->number];
        const float length = static_cast<float>(facts(candidate->number).length) / usual_length;
        score += share == common_word_weight && score == 0
                     ? 0
                     : weight * times /
                           (times + saturation * (1 - length_weight + length_weight * length));
        best = candidate->expired ? best : std::max(best, score);
      }
    };
    each_holders(own_.rare, add);
    share = earlier_word_weight;
    each_holders(earlier_.rare, add);
    share = common_word_weight;
    if (!word_scores_.empty()) {
      each_holders(own_.common, add);
    }

    word_scores_.resize(best > 0 ? word_scores_.size() : 0);
    for (float& score : word_scores_) {
      score /= best;
    }
    for (Candidate& candidate :
         std::span(candidates_).first(word_scores_.empty() ? 0 : candidates_.size())) {
      candidate.similarity = {fused(candidate.number, candidate.similarity.low),
                              fused(candidate.number, candidate.similarity.high)};
    }
  }

  // The database gives the nearest, and no other can be nearer than the last of those.
  void bound_by_nearest() {
    constexpr int asked = 1000;
    constexpr float arithmetic_error = 1e-4F;
    const auto nearest = shelf_.nearest(search_.vector, asked);
    const std::unordered_map<Number, float> known(nearest.begin(), nearest.end());
    for (Candidate& candidate : candidates_) {
      const auto found = known.find(candidate.number);
      const Interval cosine = found != known.end() ? Interval{found->second, found->second}
                                                   : Interval{0, nearest.back().second};
      candidate.similarity = {fused(candidate.number, cosine.low - arithmetic_error),
                              fused(candidate.number, cosine.high + arithmetic_error)};
    }
  }

  Shelf& shelf_;
  const Collections::Snapshot& snapshot_;
  const Search& search_;
  AskedTerms own_;
  AskedTerms earlier_;
  /// In order of number.
  std::vector<Candidate> candidates_;
  std::uint64_t total_length_ = 0;
  /// By number, as a share of the best. Empty if no word matches.
  std::vector<float> word_scores_;
};

// The members of a series have to match the question before they can be put in order.
Ranking run_search(Shelf& shelf, const Collections::Snapshot& snapshot, const Search& search) {
  Searcher searcher(shelf, snapshot, search);
  if (search.question.order == Order::none || search.formula.plain) {
    return searcher.run();
  }
  Search reworded = search;
  reworded.question.words = as_titles_put_it(search.question.words, searcher.headings());
  return reworded.question.words == search.question.words
             ? searcher.run()
             : Searcher(shelf, snapshot, reworded).run();
}

}  // namespace

Ranking Collections::search(std::string_view name, const Search& search) {
  Ranking ranking;
  read(name, [&](Shelf& shelf) {
    if (!search.vector.empty() && shelf.collection.numbered > 0) {
      require_same_space(shelf.collection, {}, search.vector.size());
    }
    const auto snapshot = snapshot_of(shelf, !search.vector.empty());
    ranking = run_search(shelf, *snapshot, search);
  });
  return ranking;
}

}  // namespace nowline::retrieval
