#include <algorithm>

#include "retrieval/ranking.hpp"
#include "retrieval/terms.hpp"

namespace nowline::retrieval {
namespace {

struct Wording {
  explicit Wording(std::string_view text) : in_order(terms_of(text)), terms(distinct(in_order)) {}

  std::vector<Term> in_order;
  std::vector<Term> terms;
};

std::vector<Term> shared(const std::vector<Term>& one, const std::vector<Term>& other) {
  std::vector<Term> both;
  std::ranges::set_intersection(one, other, std::back_inserter(both));
  return both;
}

// Most of their words are the same, or they are one statement with one place in it changed.
bool are_near_identical(const Wording& one, const Wording& other) {
  const std::size_t both = shared(one.terms, other.terms).size();
  const std::size_t shorter = std::min(one.in_order.size(), other.in_order.size());
  const std::size_t longer = std::max(one.in_order.size(), other.in_order.size());
  const auto same_start =
      std::ranges::mismatch(one.in_order, other.in_order).in1 - one.in_order.begin();
  const auto same_end = std::mismatch(one.in_order.rbegin(), one.in_order.rend(),
                                      other.in_order.rbegin(), other.in_order.rend())
                            .first -
                        one.in_order.rbegin();
  const auto unchanged = static_cast<std::size_t>(same_start + same_end);

  const bool mostly_same = both * 10 >= (one.terms.size() + other.terms.size() - both) * 6;
  const bool one_change = unchanged * 2 >= shorter && unchanged * 4 >= longer;
  return both >= 3 && (mostly_same || one_change);
}

// "Refunds for shoes" is no older version of "refunds for hats" to someone who asks about shoes.
bool answers_as_well(const Hit& newer, const Wording& newer_words, const Hit& older,
                     const Wording& older_words, const std::vector<Term>& asked) {
  constexpr double least_cosine = 0.5;
  constexpr double least_share = 0.6;
  return std::ranges::includes(newer_words.terms, shared(older_words.terms, asked)) &&
         newer.similarity >= least_share * older.similarity &&
         (newer.passage.vector.empty() ||
          dot(newer.passage.vector, older.passage.vector) >= least_cosine);
}

}  // namespace

void put_newer_versions_first(std::vector<Hit>& hits, std::string_view question) {
  std::vector<Term> asked = distinct(terms_of(question));
  std::erase_if(asked, is_common);
  std::vector<Wording> wordings;
  wordings.reserve(hits.size());
  for (const Hit& hit : hits) {
    wordings.emplace_back(hit.passage.text);
  }

  // Its digits are words that any version may have.
  const std::string number = version_in(question);
  const auto names_it = [&](std::size_t index) {
    return hits[index].passage.text.find(number) != std::string::npos;
  };
  const auto edition = [&hits](std::size_t index) { return hits[index].passage.dates.edition(); };
  const auto supersedes = [&](std::size_t newer, std::size_t older) {
    // Different keys say outright that they are different things.
    const bool kept_apart = !hits[newer].passage.key.empty() && !hits[older].passage.key.empty();
    return edition(newer) > edition(older) && !kept_apart &&
           (names_it(newer) || !names_it(older)) &&
           are_near_identical(wordings[newer], wordings[older]) &&
           answers_as_well(hits[newer], wordings[newer], hits[older], wordings[older], asked);
  };

  std::vector<std::size_t> order;
  std::vector<bool> placed(hits.size());
  for (std::size_t best = 0; best < hits.size(); ++best) {
    std::vector<std::size_t> versions;
    for (std::size_t other = best; other < hits.size() && !placed[best]; ++other) {
      if (other == best || (!placed[other] && supersedes(other, best))) {
        versions.push_back(other);
      }
    }
    std::ranges::stable_sort(versions, std::greater(), edition);
    for (const std::size_t version : versions) {
      const auto newer = std::ranges::find_if(
          order, [&](std::size_t earlier) { return supersedes(earlier, version); });
      hits[version].superseded_by = newer == order.end() ? "" : hits[*newer].passage.id;
      placed[order.emplace_back(version)] = true;
    }
  }

  std::vector<Hit> ordered;
  ordered.reserve(hits.size());
  for (const std::size_t index : order) {
    ordered.push_back(std::move(hits[index]));
  }
  hits = std::move(ordered);
}

}  // namespace nowline::retrieval
