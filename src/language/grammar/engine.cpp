#include "language/grammar/engine.hpp"

namespace nowline::language {

void Parse::begin(std::span<const Token> tokens) {
  island = tokens;
  tree.clear();
  known_.assign(tokens.size(), {});
  std::apply([](auto&... all) { (all.clear(), ...); }, results_);
  tags_from_.resize(tokens.size() + 1);
  Tags rest;
  tags_from_.back() = rest;
  for (std::size_t index = tokens.size(); index-- > 0;) {
    rest.add(tokens[index].word->tags);
    tags_from_[index] = rest;
  }
}

}  // namespace nowline::language
