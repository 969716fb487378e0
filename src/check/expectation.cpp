#include <algorithm>
#include <array>

#include "check/evidence.hpp"
#include "check/stated.hpp"

// nowline/check.hpp, in terms of the evidence.
namespace nowline {

std::string_view name_of(FindingCode code) {
  static constexpr std::array names = {
      "outside_window",   "wrong_weekday",  "wrong_today",      "impossible_date", "wrong_year",
      "stale_conclusion", "wrong_day",      "wrong_time",       "wrong_offset",    "wrong_range",
      "wrong_recurrence", "in_the_past",    "end_before_start", "stale_year",      "wrong_count",
      "wrong_age",        "wrong_tense",    "wrong_shift",      "wrong_length",    "slot_taken",
      "outside_hours",    "not_first_free", "wrong_deadline",   "misreported"};
  return names.at(static_cast<std::size_t>(code));
}

Expectation Expectation::of_question(std::string_view question, const TimeContext& context,
                                     const Policy& policy) {
  Expectation expectation =
      check::Evidence(discourse::read(question, context, policy), context, policy).expectation();
  expectation.question = question;
  expectation.asked_at = context.as_of();
  return expectation;
}

void Expectation::supply(std::string_view text, const TimeContext& context, const Policy& policy) {
  std::ranges::copy(check::dates_given(text, scan(text, context, policy), context),
                    std::back_inserter(supplied));
}

CheckResult check_answer(std::string_view answer, const Expectation& expectation,
                         const TimeContext& context, const Policy& policy) {
  return check::check_text(answer, {expectation, context, policy});
}

CheckResult check_tool_call(std::string_view tool, std::string_view arguments,
                            const Expectation& expectation, const TimeContext& context,
                            const Policy& policy) {
  const check::Call call{tool, arguments};
  return check::check_calls({&call, 1}, {expectation, context, policy});
}

}  // namespace nowline
