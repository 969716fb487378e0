#pragma once

#include <optional>
#include <set>
#include <span>
#include <vector>

// What a pattern cannot match without. One test of a set of tags then spares a try.
namespace nowline::compiler {

/// The tags of which a token needs one. Nothing stands for any token.
using Needed = std::optional<std::set<int>>;

void unite(Needed& all, const Needed& more);

/// One of a pattern's parts that is not optional.
struct Need {
  /// A token with this tag,
  std::optional<int> tag;
  /// or what a rule needs, in each language,
  const std::vector<Needed>* of_rule = nullptr;
  /// or all that one branch does.
  std::vector<std::vector<Need>> branches;
};

/// For each that can be told by tags, those of which some token has one. The rarest come first.
std::vector<std::set<int>> tags_for(std::span<const Need> needs, std::size_t language);
/// The first of them.
Needed rarest_of(std::span<const Need> needs, std::size_t language);

}  // namespace nowline::compiler
