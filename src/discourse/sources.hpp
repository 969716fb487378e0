#pragma once

#include <functional>

#include "discourse/frames.hpp"
#include "discourse/history.hpp"

namespace nowline::discourse {

/// A fact of the message being read, with its words.
struct Found {
  const Prose::Time* time = nullptr;
  Form form = Form::refused;
  Framing framing;
  Fact fact;
};

struct Circumstances {
  TimeContext said;
  const Policy& policy;
  /// Otherwise `said` is only a stand-in.
  bool is_time_known = true;
  /// For what is to be stored: only a firm direction counts.
  bool is_cautious = false;
  Speaker speaker = Speaker::user;
};

/// How many mentions away in a message one can bear on another.
constexpr std::size_t reach_in_mentions = 8;

/// A fact that another may count from.
struct Source {
  /// Null if there is none.
  const Fact* fact = nullptr;
  /// Among all the conversation's facts.
  std::size_t place = 0;
  /// There may be one that we cannot tell.
  bool is_unsure = false;
  /// In messages.
  std::size_t distance = 0;
};

/// Finds them for the mentions of one message, by their index.
struct Sources {
  /// The nearest in its own message and block that passes a test. A later one must be in its
  /// sentence.
  Source beside(std::size_t index, bool also_after,
                const std::function<bool(const Found&)>& test) const;
  /// Beside it, or else in the messages before.
  Source of(std::size_t index, bool also_after = false) const;
  /// For a source in the same message.
  Found& found_at(const Source& source) const {
    return found[source.place - history.facts().size()];
  }

  const Prose& prose;
  std::vector<Found>& found;
  History& history;
};

}  // namespace nowline::discourse
