#include "language/grammar/engine.hpp"

namespace nowline::language {

void Parse::begin(std::span<const Token> tokens) {
  island = tokens;
  tree.clear();
  known_.assign(tokens.size(), {});
  std::apply([](auto&... all) { (all.clear(), ...); }, results_);
  tags = {};
  for (const Token& token : tokens) {
    tags.add(token.word->tags);
  }
}

}  // namespace nowline::language
