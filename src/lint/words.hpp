#pragma once

#include "text/word_table.hpp"

namespace nowline::lint {

/// Those of data/lint/words.toml.
const text::WordTable& words();

}  // namespace nowline::lint
