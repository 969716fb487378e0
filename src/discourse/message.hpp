#pragma once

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
};

/// In order. Their sources are places among the history's facts, once these are added to them.
std::vector<Found> facts_in(const Prose& prose, History& history,
                            const Circumstances& circumstances);

}  // namespace nowline::discourse
