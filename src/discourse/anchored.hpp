#pragma once

#include <span>
#include <vector>

#include "discourse/fact.hpp"
#include "nowline/zone.hpp"

namespace nowline::discourse {

/// Whether the words that end at this byte have their date right after them: "yesterday
/// (2026-03-21)".
bool is_anchored(std::string_view text, std::size_t end);

struct Insertion {
  std::size_t byte = 0;
  std::string text;
};

/// A reading, to write beside a mention's words.
Insertion anchor_for(std::string_view text, const Fact& fact, const Reading& reading,
                     const Zone& zone);

/// The dates to write beside the speaker's own relative words, in order.
std::vector<Insertion> anchors_for(std::string_view text, std::span<const Fact> facts,
                                   const Zone& zone);

/// The insertions are in order.
std::string with(std::string_view text, std::span<const Insertion> insertions);

}  // namespace nowline::discourse
