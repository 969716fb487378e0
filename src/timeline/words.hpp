#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

namespace nowline::timeline {

/// What a text names things by: the stems of its words but for grammar's, and pairs of characters.
using Words = std::set<std::string>;

/// Also of an identifier.
Words words_of(std::string_view text);

std::size_t shared(const Words& one, const Words& other);

}  // namespace nowline::timeline
