#include <algorithm>
#include <array>
#include <set>

#include "check/claims.hpp"
#include "check/cues.hpp"
#include "check/scanned.hpp"
#include "check/stated.hpp"
#include "nowline/check.hpp"

namespace nowline {
namespace {

using namespace check;

int length_of(const DateRange& range) {
  return range.start && range.end ? *range.end - *range.start + 1 : 1'000'000;
}

DateRange moved(const DateRange& range, int months, int days = 0) {
  const auto move = [&](const std::optional<Date>& end) {
    return end ? std::optional(end->plus_months(months) + days) : std::nullopt;
  };
  return {move(range.start), move(range.end)};
}

bool overlaps_any(const DateRange& range, const std::vector<DateRange>& others) {
  return std::ranges::any_of(others,
                             [&range](const DateRange& other) { return other.overlaps(range); });
}

class Checker {
 public:
  Checker(std::string_view text, const std::vector<Mention>& mentions,
          const Expectation& expectation, const TimeContext& context, const Policy& policy)
      : text_(text),
        expectation_(expectation),
        context_(context),
        policy_(policy),
        mentions_(mentions) {
    for (const auto* given : {&expectation.mentioned, &expectation.supplied}) {
      for (const DateRange& range : *given) {
        given_.insert({range.start, range.end});
        given_days_.insert(range.start.value_or(Date()));
        given_days_.insert(range.end.value_or(Date()));
        add_year(range);
      }
    }
    std::ranges::for_each(expectation.windows, [this](const DateRange& range) { add_year(range); });
    for (const Mention& mention : mentions_) {
      if (mention.reading && !mention.relative) {
        add_year(mention.reading->range);
      }
      if (states_a_date(mention)) {
        take_in(mention);
      }
    }
  }

  CheckResult check(std::string_view tool) const {
    CheckResult result;
    const std::vector<Claim> claims =
        tool.empty() ? claims_in(text_, mentions_, context_) : std::vector<Claim>();
    auto claim = claims.begin();
    for (const Mention& mention : mentions_) {
      const Claim* claimed =
          claim != claims.end() && claim->stated == &mention ? &*claim++ : nullptr;
      std::optional<Finding> finding;
      if (mention.status == Status::invalid) {
        finding = check_invalid(mention);
      } else if (const auto misnamed =
                     states_a_date(mention) ? check_weekday(mention) : std::nullopt) {
        finding = misnamed;
      } else if (claimed != nullptr) {
        finding = check_claim(*claimed);
      } else if (states_a_date(mention) && !is_expected(mention)) {
        finding = tool.empty() ? check_stray(mention) : check_argument(mention);
      }

      if (finding) {
        finding->text = mention.text;
        finding->span = mention.span;
        finding->tool = tool;
        result.findings.push_back(*std::move(finding));
      }
      if (states_a_date(mention)) {
        result.dates.push_back(mention);
      }
    }
    return result;
  }

 private:
  void add_year(const DateRange& range) {
    constexpr std::size_t most_years = 32;
    for (const auto& end : {range.start, range.end}) {
      if (end && years_.size() < most_years) {
        years_.insert(end->year());
      }
    }
  }

  void take_in(const Mention& mention) {
    constexpr std::size_t most_festivals = 32;
    const DateRange range = ranges_of(mention).front();
    if (overlaps_any(range, expectation_.windows)) {
      finest_in_window_ = std::min(finest_in_window_.value_or(length_of(range)), length_of(range));
    }
    if (mention.names_festival && festivals_.size() < most_festivals) {
      festivals_.push_back(range);
    }
  }

  DateRange today() const { return {context_.today(), context_.today()}; }

  // Whether the words would be right if read in a year that the conversation is about.
  bool valid_in_another_year(const Mention& mention) const {
    Policy in_year = policy_;
    in_year.prefer = Prefer::future;
    in_year.strict = false;
    return mention.relative && std::ranges::any_of(years_, [&](int year) {
             const TimeContext then(context_.zone().start_of(Date::first_of(year, 1)),
                                    context_.zone());
             return resolve(mention.text, then, in_year).status == Status::resolved;
           });
  }

  bool is_denied(const Mention& mention) const {
    return has_cue(clause_around(text_, mention.bytes), "denies") ||
           has_cue(sentence_around(text_, mention.bytes), "corrects");
  }

  // "August 8, 2026 is a Friday."
  std::optional<Finding> check_weekday(const Mention& mention) const {
    const auto claimed = &mention == &mentions_.back()
                             ? std::nullopt
                             : weekday_claimed(text_, mention, *(&mention + 1));
    const std::vector<DateRange> readings = ranges_of(mention);
    if (!claimed || readings.empty() || !readings.front().is_one_day() ||
        has_cue(sentence_around(text_, mention.bytes), "supposes")) {
      return std::nullopt;
    }
    const auto falls_on_it = [&](int year) {
      const Date day = readings.front().start.value_or(Date());
      return day.plus_months(12 * (year - day.year())).weekday() == claimed;
    };
    const bool right = std::ranges::any_of(readings,
                                           [&](const DateRange& day) {
                                             return day.start && day.start->weekday() == claimed;
                                           }) ||
                       (lacks_year(mention) && std::ranges::any_of(years_, falls_on_it));
    return right ? std::nullopt
                 : std::optional(Finding{.code = FindingCode::wrong_weekday,
                                         .found = readings.front(),
                                         .expected = readings.front()});
  }

  std::optional<Finding> check_invalid(const Mention& mention) const {
    if (is_denied(mention)) {
      return std::nullopt;  // The model is correcting the date, not asserting it.
    }
    if (mention.no_such_day) {
      return Finding{FindingCode::impossible_date};
    }
    const bool far_off = mention.misnamed_date && mention.relative &&
                         std::abs(*mention.misnamed_date - context_.today()) > policy_.nearest_days;
    if (!mention.misnamed_date || far_off || valid_in_another_year(mention)) {
      return std::nullopt;
    }
    const DateRange date{mention.misnamed_date, mention.misnamed_date};
    return Finding{.code = FindingCode::wrong_weekday, .found = date, .expected = date};
  }

  std::optional<Finding> check_claim(const Claim& claim) const {
    // "It is already March 24 in Tokyo."
    const std::string_view rest = text_.substr(claim.stated->bytes.end);
    const bool elsewhere = rest.starts_with(" in ") || rest.starts_with(" there") ||
                           rest.starts_with(" UTC") || rest.starts_with(" (UTC");
    if (claim.is_true() || (elsewhere && (claim.holds_for(moved(claim.truth, 0, 1)) ||
                                          claim.holds_for(moved(claim.truth, 0, -1))))) {
      return std::nullopt;
    }
    return Finding{.code = FindingCode::wrong_today,
                   .found = ranges_of(*claim.stated).front(),
                   .expected = claim.truth};
  }

  bool is_expected(const DateRange& range) const {
    const bool given = given_.contains({range.start, range.end}) ||
                       (range.start && range.end && given_days_.contains(*range.start) &&
                        given_days_.contains(*range.end));
    // A month or a year may just be the setting of a date that was given.
    const auto next_given = range.start ? given_days_.lower_bound(*range.start) : given_days_.end();
    const bool holds_given = length_of(range) >= 28 && next_given != given_days_.end() &&
                             range.contains({*next_given, *next_given});
    return given || holds_given || range == today() || !range.start || !range.end ||
           overlaps_any(range, expectation_.windows);
  }

  bool is_expected(const Mention& mention) const {
    for (const DateRange& range : ranges_of(mention)) {
      const auto in_year = [&](int year) {
        return is_expected(moved(range, 12 * (year - range.start.value_or(Date()).year())));
      };
      if (is_expected(range) || (lacks_year(mention) && std::ranges::any_of(years_, in_year))) {
        return true;
      }
    }
    return false;
  }

  std::optional<Finding> outside_window(const DateRange& found) const {
    return Finding{.code = FindingCode::outside_window,
                   .found = found,
                   .expected = expectation_.windows.front()};
  }

  std::optional<Finding> check_stray(const Mention& mention) const {
    if (expectation_.windows.empty()) {
      return std::nullopt;
    }
    const DateRange found = ranges_of(mention).front();
    return expectation_.strict || !is_excused(mention, found) ? outside_window(found)
                                                              : std::nullopt;
  }

  // Whether the answer gives a date as background, a baseline or a plan, and not as in the window.
  bool is_excused(const Mention& mention, const DateRange& found) const {
    const DateRange& window = expectation_.windows.front();
    const std::string_view sentence = sentence_around(text_, mention.bytes);
    const std::string_view clause = clause_around(text_, mention.bytes);
    const bool is_ahead = found.start > context_.today() && window.end && found.start > window.end;
    // A bare year in an answer about some days is history, not a claim about those days.
    const bool much_coarser = length_of(found) > 300 && length_of(window) < 80;
    if (much_coarser || has_cue(clause, "aside") || (is_ahead && has_cue(sentence, "ahead")) ||
        (is_baseline(found) && has_cue(sentence, "aside"))) {
      return true;
    }

    // An answer that has the window right gets more benefit of the doubt.
    const bool coarser = length_of(found) >= 28 && finest_in_window_ < 28;
    const bool exclusive_end = window.end && found.start == *window.end + 1 &&
                               follows_cue(text_, mention.bytes, "excludes");
    return finest_in_window_ && (is_baseline(found) || coarser || exclusive_end ||
                                 is_festival(found) || has_cue(clause, "circumstance"));
  }

  // Whether the answer also calls these days by a name, as "Good Friday, April 3" does.
  bool is_festival(const DateRange& found) const {
    return std::ranges::any_of(festivals_,
                               [&found](const DateRange& days) { return days.contains(found); });
  }

  // The window before one that was asked about, or the same a year earlier.
  bool is_baseline(const DateRange& found) const {
    return std::ranges::any_of(expectation_.windows, [&](const DateRange& window) {
      return found.overlaps(moved(window, -12)) ||
             found.overlaps(moved(window, 0, -std::min(length_of(window), 3660)));
    });
  }

  std::optional<Finding> check_argument(const Mention& mention) const {
    const DateRange found = ranges_of(mention).front();
    std::vector<DateRange> expected = expectation_.mentioned;
    expected.push_back(today());
    // An exclusive end, or a day in UTC, is one day off.
    const DateRange loosely{found.start.value_or(Date()) - 1, found.end.value_or(Date()) + 1};
    if (overlaps_any(loosely, expected) || length_of(found) > 366) {
      return std::nullopt;
    }

    for (const DateRange& range : expected) {
      for (const auto& end : {range.start, range.end}) {
        const int years = end ? end->year() - found.start.value_or(Date()).year() : 0;
        if (years != 0 && std::abs(years) <= 10 && moved(found, 12 * years).overlaps(range)) {
          return Finding{.code = FindingCode::wrong_year, .found = found, .expected = range};
        }
      }
    }
    return expectation_.windows.empty() || is_baseline(found) ? std::nullopt
                                                              : outside_window(found);
  }

  std::string_view text_;
  const Expectation& expectation_;
  const TimeContext& context_;
  const Policy& policy_;
  const std::vector<Mention>& mentions_;
  std::set<std::pair<std::optional<Date>, std::optional<Date>>> given_;
  std::set<Date> given_days_;
  std::set<int> years_;
  std::vector<DateRange> festivals_;
  // The length of the shortest date that the answer states in the window, if it states any.
  std::optional<int> finest_in_window_;
};

}  // namespace

std::string_view name_of(FindingCode code) {
  static constexpr std::array names = {"outside_window",  "wrong_weekday", "wrong_today",
                                       "impossible_date", "wrong_year",    "stale_conclusion"};
  return names.at(static_cast<std::size_t>(code));
}

CheckResult check::check_scanned(std::optional<std::string_view> tool, std::string_view text,
                                 const std::vector<Mention>& mentions,
                                 const Expectation& expectation, const TimeContext& context,
                                 const Policy& policy) {
  return Checker(text, mentions, expectation, context, policy)
      .check(tool == "" ? "tool" : tool.value_or(""));
}

CheckResult check_answer(std::string_view answer, const Expectation& expectation,
                         const TimeContext& context, const Policy& policy) {
  return check_scanned({}, answer, scan(answer, context, policy), expectation, context, policy);
}

CheckResult check_tool_call(std::string_view tool, std::string_view arguments,
                            const Expectation& expectation, const TimeContext& context,
                            const Policy& policy) {
  return check_scanned(tool, arguments, scan(arguments, context, policy), expectation, context,
                       policy);
}

}  // namespace nowline
