#pragma once

#include <algorithm>

#include "check/calls/calls.hpp"

// Whether a constraint allows a value, in any way that the value may be meant.
namespace nowline::check {

bool allows(const Calling& calling, const OnDay& term, const Value& value);
bool allows(const Calling& calling, const AtClock& term, const Value& value);

/// Whether a range is a fair rendering of a window, or wider.
bool covers(const DateRange& span, const DateRange& window, const discourse::Fact& fact,
            Date today);

/// Whether a total is a fair rendering of a window, and no wider.
bool is_exactly(const Timing& total, const DateRange& span, const DateRange& window,
                const discourse::Fact& fact, Date today);

/// Whether a tool, a passage or the instructions gave this very time.
bool is_supplied(const Calling& calling, const Value& value);

/// Whether one time that came up accounts for a value, though another was asked for.
bool excuses(const Calling& calling, const Term& term, const Term& broken, const Value& value);

/// Whether a time that binds one call binds this one.
bool applies(const Calling& calling, const Term& term, const Timing& timing);

template <class Constraint>
bool is_explained(const Calling& calling, const std::vector<Constraint>& terms, const Term& broken,
                  const Value& value) {
  return std::ranges::any_of(terms, [&](const Constraint& term) {
    return &term != &broken && excuses(calling, term, broken, value) &&
           allows(calling, term, value);
  });
}

/// Whether a value is one that has been taken back.
template <class Constraint>
bool is_withdrawn(const Calling& calling, const std::vector<Constraint>& terms,
                  const Value& value) {
  return std::ranges::any_of(terms, [&](const Constraint& term) {
    return term.force == Term::Force::replaced && allows(calling, term, value);
  });
}

/// To move something, a model may have to look it up or cancel it first.
bool may_need_old_value(const Calling& calling, const Timing& timing);

/// The newest few that bind a timing, and that no call of the turn meets.
template <class Constraint, class Meets>
std::vector<const Constraint*> unmet(const Calling& calling, const std::vector<Constraint>& terms,
                                     const Timing& timing, const Meets& meets) {
  constexpr int most_tries = 8;
  std::vector<const Constraint*> found;
  int tries = 0;
  for (auto term = terms.rbegin(); term != terms.rend() && tries < most_tries; ++term) {
    const auto is_met = [&](const Constraint& fellow) {
      return fellow.group == term->group &&
             (&fellow == &*term ||
              (!fellow.is_users && fellow.force != Term::Force::replaced && !timing.is_stay())) &&
             std::ranges::any_of(calling.peers,
                                 [&](const Timing& peer) { return meets(calling, fellow, peer); });
    };
    if (term->binds() && applies(calling, *term, timing) && ++tries > 0 &&
        std::ranges::none_of(terms, is_met)) {
      found.push_back(&*term);
    }
  }
  return found;
}

}  // namespace nowline::check
