#pragma once

#include "json/tree.hpp"

namespace nowline::files {

/// Takes a page's YAML, TOML or JSON front matter off it, and gives its fields, if any. Throws
/// Error, naming the line.
Json take_front_matter(std::string_view& page);

}  // namespace nowline::files
