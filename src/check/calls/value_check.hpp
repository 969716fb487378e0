#pragma once

#include <algorithm>

#include "check/calls/meaning.hpp"

namespace nowline::check {

/// One time in a call, against the terms. A finding takes both a term that no argument meets, and
/// an argument that nothing explains.
class ValueCheck {
 public:
  ValueCheck(const Calling& calling, const Arguments& call, const Value& value)
      : calling_(calling),
        evidence_(calling.evidence),
        now_(evidence_.context),
        own_(calling, call, value),
        value_(value) {}

  std::optional<Finding> run() const;

 private:
  using End = Value::End;
  using Force = Term::Force;

  // Which values answer which terms, and what else excuses one: matching.cpp.
  bool spans(const Argument& one, const Term& term) const;
  bool is_ranged(const Argument& one, const Term& term) const;
  static bool brackets(const Argument& one, const Term& term);
  bool answers(const Argument& one, const Term& term) const;
  bool has_term(const Argument& one, bool of_days) const;
  bool is_mere_setting(const Term& term) const;
  bool is_outranked(const Term& term) const;
  bool is_only_day(const Term& term) const;
  bool meets(const Argument& one, const Term& term) const;
  bool is_shared_out(const Term& term) const;
  bool is_met(const Term& term) const;
  bool is_met_by_one(const Term& term) const;

  /// The newest term that passes a test, and that no value meets.
  template <class Test>
  const Term* unmet(bool of_days, const Test& test) const {
    const auto& all = calling_.terms.all;
    const auto found = std::find_if(all.rbegin(), all.rend(), [&](const Term& term) {
      return term.days.empty() != of_days && test(term) && !is_met(term);
    });
    return found == all.rend() ? nullptr : &*found;
  }

  bool is_same_business(const Term& term) const;
  bool is_only_occasion(const Term& term) const;
  const Term* unmet_demand(bool of_days) const {
    const auto governs = [this](const Term& term) {
      return term.force == Force::governs && is_same_business(term) && !is_only_occasion(term);
    };
    const Term* own_end = unmet(of_days, [&](const Term& term) {
      return governs(term) && term.is_users &&
             term.fact->cues.has(discourse::Cue::onward) == (value_.end == End::end);
    });
    return own_end != nullptr ? own_end : unmet(of_days, governs);
  }

  bool is_left_to_model(const Term& term) const;

  /// Null unless the value is one that has been taken back.
  const Term* replaced(bool of_days) const {
    const auto found = std::ranges::find_if(calling_.terms.all, [&](const Term& term) {
      return term.force == Force::replaced && term.days.empty() != of_days && own_.is_of(term);
    });
    return found == calling_.terms.all.end() ? nullptr : &*found;
  }

  bool may_need_old_value() const;
  bool may_be_fiscal(const Term& term) const;
  bool is_supplied() const;

  // Findings, of which the first stands: days.cpp, hours.cpp and spans.cpp.
  std::string spelled_like_value(Date day, std::optional<int> clock, const Zone& zone) const {
    return spelled_like(value_, day, clock, zone, now_.as_of());
  }
  const DateRange& nearest(const Term& term) const;
  bool is_wanted_faulty() const;
  bool has_looked_astray(const Term& term) const;
  Finding on_day(FindingCode code, const Term& term) const;
  Finding on_clock(FindingCode code, const Term& term) const;
  std::optional<Finding> check_unit() const;
  std::optional<Finding> check_year() const;
  std::optional<Finding> check_year_of_today() const;
  std::optional<Finding> check_zone() const;
  std::optional<Finding> check_zone_of_days() const;
  std::optional<Finding> check_stamp() const;
  std::optional<Finding> check_choice() const;
  std::optional<Finding> check_day() const;
  std::optional<Finding> check_embedded() const;
  bool is_the_end_at_fault(const Term& term) const;
  std::optional<Finding> check_clock() const;
  std::optional<Finding> check_order() const;
  std::optional<Finding> check_stay() const;
  std::optional<Finding> check_stretch() const;
  std::optional<Finding> check_length() const;
  std::optional<Finding> check_length_from_now() const;
  std::optional<Finding> check_past() const;

  const Calling& calling_;
  const Evidence& evidence_;
  const TimeContext& now_;
  Argument own_;
  const Value& value_;
};

}  // namespace nowline::check
