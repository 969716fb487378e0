#include "retrieval/series.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace nowline::retrieval {
namespace {

/// A document with a heading that the search can see.
struct Entry {
  const Heading* heading = nullptr;
  Candidate* chunk = nullptr;
  float similarity = 0;
  std::pair<Instant, Instant> edition;
};
using Group = std::vector<const Entry*>;

bool has(const std::vector<Term>& sorted, Term term) {
  return std::ranges::binary_search(sorted, term);
}

float best_of(const Group& group) {
  return group.empty() ? 0 : std::ranges::max(group, {}, &Entry::similarity)->similarity;
}

std::vector<Entry> entries_of(std::span<Candidate> candidates, Source& source) {
  const std::vector<const Heading*> headings = source.headings();
  std::vector<Entry> entries;
  auto next = candidates.begin();
  for (std::size_t index = 0; index < headings.size(); ++index) {
    const Number end = index + 1 < headings.size() ? headings[index + 1]->first : ~Number{0};
    const auto first = std::ranges::lower_bound(next, candidates.end(), headings[index]->first, {},
                                                &Candidate::number);
    next = std::ranges::lower_bound(first, candidates.end(), end, {}, &Candidate::number);
    if (first != next && !headings[index]->words.empty()) {
      const auto best = std::ranges::max_element(
          first, next, {}, [](const Candidate& one) { return one.similarity.high; });
      // The first chunk says which one it is, so another has to match much better.
      const auto chunk =
          first->similarity.high >= least_relevance * best->similarity.high ? first : best;
      entries.push_back({headings[index], &*chunk, best->similarity.high,
                         source.facts(first->number).dates.edition()});
    }
  }
  return entries;
}

class Chooser {
 public:
  Chooser(const Question& question, std::span<const Entry> entries, float best)
      : entries_(entries), best_(best) {
    const std::vector<Term> order_words = title_words_of(question.order_words);
    for (const Term term : title_words_of(question.words + ' ' + question.earlier_words)) {
      const TitleWord type = class_of(term);
      wants_release_ = wants_release_ || type == TitleWord::release || type == TitleWord::preview;
      wants_preview_ = wants_preview_ || type == TitleWord::preview;
      const auto holders = std::ranges::count_if(
          entries, [term](const Entry& one) { return has(one.heading->words, term); });
      if (type == TitleWord::other && !has(order_words, term) && term != term_of("x")) {
        // A word that is in no title may only be the asker's way of putting it.
        const double rarity =
            std::log(1 + static_cast<double>(entries.size()) / static_cast<double>(holders + 1));
        all_weight_ += weights_[term] = holders == 0 ? rarity / 2 : rarity;
      }
    }
  }

  std::pair<Group, bool> run() const {
    const auto [releases, of_releases] = best_releases();
    const auto [titles, of_titles] = best_titles();
    if (!releases.empty() &&
        (of_releases >= of_titles || titles.size() < (wants_release_ ? 3 : 2))) {
      return {releases, true};
    }
    return {titles.size() > 1 ? titles : best_shape(), false};
  }

 private:
  /// How much of the question these words hold, from 0 to 1.
  double share_in(const std::vector<Term>& words) const {
    double held = 0;
    for (const auto& [term, weight] : weights_) {
      held += has(words, term) ? weight : 0;
    }
    return weights_.empty() ? 1 : held / all_weight_;
  }

  // Of the posts on one version, that which announces it.
  static Group one_for_each_version(const Group& posts) {
    std::map<std::string_view, const Entry*> best;
    for (const Entry* post : posts) {
      const Entry*& known = best.try_emplace(post->heading->version, post).first->second;
      if (std::tie(post->heading->announces, known->edition) >
          std::tie(known->heading->announces, post->edition)) {
        known = post;
      }
    }
    Group group;
    std::ranges::copy(std::views::values(best), std::back_inserter(group));
    return group;
  }

  // Those that at least half of its titles have.
  static std::vector<Term> words_of(const Group& group) {
    std::map<Term, std::size_t> counts;
    for (const Entry* entry : group) {
      std::ranges::for_each(entry->heading->words, [&counts](Term term) { ++counts[term]; });
    }
    std::erase_if(counts, [&group](const auto& one) { return one.second * 2 < group.size(); });
    const auto words = std::views::keys(counts);
    return {words.begin(), words.end()};
  }

  std::map<std::vector<Term>, Group> by_product() const {
    std::map<std::vector<Term>, Group> groups;
    for (const Entry& entry : entries_) {
      if (!entry.heading->version.empty() && entry.heading->is_preview == wants_preview_) {
        groups[entry.heading->product].push_back(&entry);
      }
    }
    // "Version 2.1 is out" is of the site's own product.
    if (auto unnamed = groups.size() > 1 ? groups.extract(std::vector<Term>())
                                         : decltype(groups)::node_type()) {
      const auto main =
          std::ranges::max_element(groups, {}, [](const auto& one) { return one.second.size(); });
      std::ranges::copy(unnamed.mapped(), std::back_inserter(main->second));
    }
    return groups;
  }

  std::pair<Group, double> best_releases() const {
    Group best;
    std::tuple<double, bool, std::size_t> best_rank;
    for (const auto& [product, posts] : by_product()) {
      const Group group = wants_preview_ ? posts : one_for_each_version(posts);
      const bool is_named = !product.empty() && std::ranges::all_of(product, [this](Term term) {
        return weights_.contains(term);
      });
      const double share = share_in(words_of(group));
      const bool is_meant =
          wants_release_
              ? share == 1 || best_of(posts) >= (is_named ? 0.25 : least_relevance) * best_
              : is_named && share == 1;
      const bool is_series =
          group.size() > 1 || (is_named && group.front()->heading->announces > 0);
      if (const std::tuple rank(share, is_named, group.size());
          is_meant && is_series && rank > best_rank) {
        best_rank = rank;
        best = group;
      }
    }
    return {best, std::get<0>(best_rank)};
  }

  // Those that hold the most of the question, such as every "Security advisory for …".
  std::pair<Group, double> best_titles() const {
    std::map<double, Group, std::greater<>> by_share;
    for (const Entry& entry : entries_.first(weights_.empty() ? 0 : entries_.size())) {
      if (const double share = share_in(entry.heading->words);
          entry.heading->is_title && share >= least_relevance) {
        by_share[share].push_back(&entry);
      }
    }
    if (by_share.empty()) {
      return {};
    }
    auto [share, group] = *by_share.begin();
    // The rest of the question may be in their texts.
    const double least = share == 1 ? 0 : least_relevance * best_;
    std::erase_if(group, [least](const Entry* one) { return one->similarity < least; });
    return {group, share};
  }

  // For a question that has none of the titles' words.
  Group best_shape() const {
    std::map<Term, Group> groups;
    for (const Entry& entry : entries_) {
      if (entry.heading->has_number && entry.heading->shape != 0) {
        groups[entry.heading->shape].push_back(&entry);
      }
    }
    Group best;
    double best_mean = least_relevance * best_;
    for (const Group& group : std::views::values(groups)) {
      double mean = 0;
      for (const Entry* entry : group) {
        mean += entry->similarity / static_cast<double>(group.size());
      }
      // One statement whose figure has changed must itself be the best answer.
      const bool is_meant = group.front()->heading->is_title || best_of(group) >= best_;
      if (group.size() > 1 && mean > best_mean && is_meant) {
        best_mean = mean;
        best = group;
      }
    }
    return best;
  }

  std::span<const Entry> entries_;
  float best_;
  bool wants_release_ = false;
  bool wants_preview_ = false;
  std::map<Term, double> weights_;
  double all_weight_ = 0;
};

}  // namespace

Series series_asked_for(Question question, std::span<Candidate> candidates, Source& source) {
  question.words = as_titles_put_it(question.words, source.headings());
  const std::vector<Entry> entries = entries_of(candidates, source);
  if (entries.empty()) {
    return {};
  }
  // In "the first amendment" and "last name", the word is part of what is asked about.
  const Entry& nearest = *std::ranges::max_element(entries, {}, &Entry::similarity);
  std::vector<Term> order_words = title_words_of(question.order_words);
  std::erase_if(order_words, is_common);
  float best = 0;
  for (const Candidate& candidate : candidates) {
    // "Try the first beta" matches "the first release" well, for the wrong reason.
    const auto after = std::ranges::upper_bound(
        entries, candidate.number, {}, [](const Entry& one) { return one.heading->first; });
    const Heading* own = after == entries.begin() ? nullptr : std::prev(after)->heading;
    if (own == nullptr || !own->is_title || !std::ranges::includes(own->words, order_words)) {
      best = std::max(best, candidate.similarity.high);
    }
  }
  if (!nearest.heading->is_title && std::ranges::includes(nearest.heading->words, order_words)) {
    return {};
  }

  auto [group, is_of_versions] = Chooser(question, entries, best).run();
  std::ranges::sort(group, {},
                    [](const Entry* one) { return std::pair(one->edition, one->heading->first); });
  if (question.order == Order::latest) {
    std::ranges::reverse(group);
  }
  // "The latest 2.x".
  const std::string line = version_in(question.words) + '.';
  const auto is_of_line = [&line](const Entry* one) {
    return (one->heading->version + ".0.").starts_with(line);
  };
  if (is_of_versions && std::ranges::any_of(group, is_of_line)) {
    std::erase_if(group, std::not_fn(is_of_line));
  }
  Series series{.similarity = best_of(group)};
  for (const Entry* member : std::span(group).first(is_of_versions ? group.size() : 0)) {
    series.versions.push_back(member->heading->version);
  }
  std::ranges::transform(group, std::back_inserter(series.members), &Entry::chunk);
  return series;
}

}  // namespace nowline::retrieval
