#pragma once

#include "discourse/fact.hpp"
#include "discourse/prose.hpp"
#include "nowline/context.hpp"

namespace nowline::discourse {

/// When a quoted text was written.
struct Dateline {
  /// Noon, if only the day is known.
  Instant at;
  bool has_clock = false;
};

struct Framing {
  Frame frame = Frame::live;
  std::optional<Dateline> dateline;
  /// Equal for the words of one quoted text, and 0 for the speaker's own.
  std::size_t block = 0;
  /// These words are the date of their block.
  bool is_dateline = false;
};

/// Whether any of it sets a story, a puzzle or a supposition.
bool is_invented(const Prose& prose);

/// One for each word.
std::vector<Framing> frames_of(const Prose& prose, const TimeContext& said, const Policy& policy,
                               Speaker speaker = Speaker::user);

}  // namespace nowline::discourse
