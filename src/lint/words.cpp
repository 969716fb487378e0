#include "lint/words.hpp"

#include "data/lint_words_toml.hpp"

namespace nowline::lint {

const text::WordTable& words() {
  static const text::WordTable table(data::lint_words_toml);
  return table;
}

}  // namespace nowline::lint
