#include "language/compiler/needs.hpp"

#include <algorithm>

#include "language/lexer/tag.hpp"

namespace nowline::compiler {
namespace {

// Roughly. Figures, marks, small words and numerals are in any text.
int frequency_of(const std::set<int>& tags) {
  using language::Tag;
  int sum = 0;
  for (const int number : tags) {
    const auto tag = static_cast<Tag>(number);
    sum += tag == Tag::digits ? 50 : (tag > Tag::digits && tag < Tag::unit ? 8 : 1);
  }
  return sum;
}

Needed tags_of(const Need& need, std::size_t language) {
  if (need.tag) {
    return std::set{*need.tag};
  }
  Needed all = need.of_rule != nullptr ? (*need.of_rule)[language] : std::set<int>();
  for (const std::vector<Need>& branch : need.branches) {
    unite(all, rarest_of(branch, language));
  }
  return all;
}

}  // namespace

void unite(Needed& all, const Needed& more) {
  if (all && more) {
    all->insert(more->begin(), more->end());
  } else {
    all.reset();
  }
}

std::vector<std::set<int>> tags_for(std::span<const Need> needs, std::size_t language) {
  std::vector<std::set<int>> all;
  for (const Need& need : needs) {
    if (Needed tags = tags_of(need, language); tags && std::ranges::count(all, *tags) == 0) {
      all.push_back(*std::move(tags));
    }
  }
  std::ranges::stable_sort(all, {}, frequency_of);
  return all;
}

Needed rarest_of(std::span<const Need> needs, std::size_t language) {
  const std::vector<std::set<int>> all = tags_for(needs, language);
  return all.empty() ? Needed() : all.front();
}

}  // namespace nowline::compiler
