#pragma once

#include <algorithm>
#include <vector>

#include "check/evidence.hpp"

namespace nowline::check {

/// The requests that a call could serve, told by the things that both name. An answer serves all.
class Binding {
 public:
  /// `call` may be null.
  Binding(const Evidence& evidence, const Arguments* call);

  bool serves(const discourse::Fact& fact) const { return !has(passed_over_, fact); }
  /// The fact is of a request that is surely for another tool.
  bool is_foreign(const discourse::Fact& fact) const { return has(foreign_, fact); }

  /// Its request is the one of several that the call is surely for.
  bool picks(const discourse::Fact& fact) const { return has(picked_, fact); }

  bool picks_one() const { return !picked_.empty(); }

  /// The first message of what the user is now asking for.
  std::size_t begin = 0;
  /// Of those requests.
  discourse::Intents intents;
  timeline::Words words;
  std::vector<const discourse::Fact*> facts;

 private:
  /// A message, and a request in it.
  using Places = std::vector<std::pair<std::size_t, std::size_t>>;

  static bool has(const Places& places, const discourse::Fact& fact) {
    return std::ranges::count(places, std::pair(fact.message, fact.request)) > 0;
  }

  Places passed_over_;
  Places foreign_;
  Places picked_;
};

}  // namespace nowline::check
