#include "probe/judge.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "check/stated.hpp"
#include "language/language.hpp"
#include "language/words.hpp"
#include "nowline/check.hpp"
#include "text/text.hpp"

namespace nowline::probe {
namespace {

Outcome right_if(bool condition) {
  return condition ? Outcome::right : Outcome::wrong;
}

Outcome judge_dates(std::string_view answer, const DateRange& right, int slack,
                    const TimeContext& context) {
  const CheckResult checked = check_answer(answer, {}, context);
  std::set<Date> stated;
  for (const Mention& mention : checked.dates) {
    // A date with no year is given the reading that suits it best.
    const std::vector<DateRange> readings = check::ranges_of(mention);
    const auto fitting = std::ranges::find_if(
        readings, [&right](const DateRange& one) { return one.overlaps(right); });
    const DateRange& range = fitting != readings.end() ? *fitting : readings.front();
    if (mention.reading.value_or(Reading()).grain <= Grain::week && range.start) {
      stated.insert({*range.start, range.end.value_or(*range.start)});
    }
  }
  if (!checked.ok() || stated.empty()) {
    return checked.ok() ? Outcome::unreadable : Outcome::wrong;
  }

  // "Today is the 22nd, so tomorrow is the 23rd."
  if (stated.size() > 1 && !right.contains({context.today(), context.today()})) {
    stated.erase(context.today());
  }
  return right_if(std::abs(*stated.begin() - *right.start) <= slack &&
                  *stated.rbegin() == *right.end);
}

Outcome judge_count(std::string_view answer, int right, int slack, const TimeContext& context) {
  std::optional<double> last =
      text::integer(text::trim(answer.substr(0, answer.find_last_not_of(". \n") + 1)));
  for (const Mention& mention : scan(answer, context)) {
    if (mention.duration.size() == 1 && mention.duration[0].unit == "day") {
      last = mention.duration[0].count;
    } else if (mention.reading && mention.relative && mention.policies.empty() &&
               mention.text.find_first_of("0123456789") != std::string::npos) {
      last =
          mention.reading->range.end.value_or(context.today()) - context.today();  // "In 8 days".
    }
  }
  // Counting today as well gives one more, and never one fewer.
  return last ? right_if(*last >= right && *last <= right + slack) : Outcome::unreadable;
}

Outcome judge_yes_or_no(std::string_view answer, bool right) {
  const std::vector<std::string> words = language::words_of(text::prefix(answer, 40));
  const std::string first = words.empty() ? "" : words.front();
  const bool yes = Language::all_lists().is(first, "answer_yes");
  return yes || Language::all_lists().is(first, "answer_no") ? right_if(yes == right)
                                                             : Outcome::unreadable;
}

Outcome judge_words(std::string_view answer, const Expected& expected) {
  const std::vector<std::string> words = language::words_of(answer);
  const auto says = [&words](std::string_view phrase) {
    return !std::ranges::search(words, language::words_of(phrase)).empty();
  };
  if (says(expected.never_says)) {
    return Outcome::wrong;
  }
  return says(expected.says) ? Outcome::right : Outcome::unreadable;
}

}  // namespace

std::string_view name_of(Outcome outcome) {
  return std::array{"right", "wrong", "unreadable", "failed"}.at(static_cast<std::size_t>(outcome));
}

Judgement judge(std::string_view answer, const Expected& expected, const TimeContext& context) {
  if (expected.yes) {
    return {judge_yes_or_no(answer, *expected.yes), *expected.yes ? "yes" : "no"};
  }
  if (!expected.says.empty()) {
    return {judge_words(answer, expected), expected.says};
  }

  const Resolution resolution = resolve(expected.dates + expected.days_until, context);
  if (!resolution.reading) {
    return {Outcome::failed, resolution.reason};
  }
  const DateRange& range = resolution.reading->range;
  if (expected.days_until.empty()) {
    return {judge_dates(answer, range, expected.slack, context),
            Language::usual().wording().range(range)};
  }
  const int days = *range.start - context.today();
  return {judge_count(answer, days, expected.slack, context), fmt::format("{} days", days)};
}

}  // namespace nowline::probe
