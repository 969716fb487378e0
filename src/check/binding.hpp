#pragma once

#include <algorithm>
#include <vector>

#include "check/evidence.hpp"

namespace nowline::check {

/// The first message of what the user is now asking for.
std::size_t beginning_of_request(const Evidence& evidence);

/// The requests that a call could serve, told by the things that both name. An answer serves all.
class Binding {
 public:
  /// `call` may be null.
  Binding(const Evidence& evidence, const Arguments* call);

  bool serves(const discourse::Fact& fact) const { return !has(passed_over_, fact); }
  /// The fact is of a request that is surely for another tool.
  bool is_foreign(const discourse::Fact& fact) const { return has(foreign_, fact); }

  /// How many of the call's words the fact's own clause has.
  std::size_t fit_of(const discourse::Fact& fact) const {
    return timeline::shared(of_call_, timeline::words_of(fact.clause));
  }

  /// Another period may be needed beside the one named. "More than 10" is of no period.
  bool compares() const {
    return cues.has(discourse::Cue::against) && !cues.has(discourse::Cue::roughly);
  }

  /// Of those requests.
  discourse::Cues cues;
  discourse::Names names;
  timeline::Words words;
  std::vector<const discourse::Fact*> facts;

 private:
  /// A message, and a request in it.
  using Places = std::vector<std::pair<std::size_t, std::size_t>>;

  static bool has(const Places& places, const discourse::Fact& fact) {
    return std::ranges::count(places, std::pair(fact.message, fact.request)) > 0;
  }

  timeline::Words of_call_;
  Places passed_over_;
  Places foreign_;
};

}  // namespace nowline::check
