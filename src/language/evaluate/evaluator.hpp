#pragma once

#include <functional>
#include <optional>

#include "language/evaluate/evaluate.hpp"
#include "language/evaluate/workdays.hpp"
#include "nowline/context.hpp"
#include "nowline/policy.hpp"

namespace nowline::language {

enum class DateOrder { month_first, day_first, year_first };

/// Turns a tree into extents, under one context and policy. Its rules are in the files of this
/// folder, by topic.
class Evaluator {
 public:
  /// The period that stands in for a node's unstated one. Without it, the policy chooses.
  using Frame = std::optional<Period>;

  /// With `contrary`, each convention takes its other reading, where it has one.
  Evaluator(const Tree& tree, const TimeContext& context, const Policy& policy,
            const Bearing& bearing, Trace& trace, DateOrder order, bool contrary)
      : tree_(tree),
        context_(context),
        policy_(policy),
        bearing_(bearing),
        trace_(trace),
        order_(order),
        contrary_(contrary),
        implied_preference_(bearing.direction) {}

  Outcome evaluate(NodeId id, Frame frame = {});
  /// For a node that is a recurrence.
  std::optional<Schedule> schedule(NodeId id);

 private:
  // evaluator.cpp
  Outcome read(const node::Now& node, Frame frame);
  Outcome read(const node::Unstated& node, Frame frame);
  Outcome read(const node::Either& node, Frame frame);
  Outcome read(const node::Assumed& node, Frame frame);
  Outcome read(const node::ByDateOrder& node, Frame frame);
  Outcome read(const node::Vague& node, Frame frame);
  Outcome read(const node::Term& node, Frame frame);
  Outcome read(const node::Cycle& node, Frame frame);
  Outcome read(const node::Refusal& node, Frame frame);
  Outcome read(const node::Duration& node, Frame frame);
  Outcome read(const node::Recurrence& node, Frame frame);
  Outcome read(const node::Compared& node, Frame frame);
  Outcome evaluate_or_today(NodeId id, Frame frame = {});
  Outcome from_earlier(NodeId id);
  Date today();
  Instant now();
  /// Notes that a convention decided something, and says whether to take its usual reading.
  bool follow(Convention convention);

  // periods.cpp
  Outcome read(const node::Relative& node, Frame frame);
  Outcome read(const node::Year& node, Frame frame);
  Outcome read(const node::Numbered& node, Frame frame);
  Outcome read(const node::WeekdayOf& node, Frame frame);
  Outcome read(const node::Part& node, Frame frame);
  Outcome read(const node::Within& node, Frame frame);
  Outcome read(const node::OnWeekday& node, Frame frame);
  Outcome part_by_today(Portion portion, const Extent& whole);
  calendar::PeriodRules rules_for(Unit unit);

  // choice.cpp
  Outcome read(const node::Occurrence& node, Frame frame);
  Outcome choose(NodeId id, Prefer prefer);
  Outcome in_cycle_of(NodeId id, Date date, int offset = 0);
  /// The first time that a pattern is accepted, going forwards or backwards from a date.
  Outcome search(NodeId id, Date date, int direction,
                 const std::function<bool(const Extent&)>& accept);

  // holidays.cpp
  Outcome read(const node::Holiday& node, Frame frame);
  Outcome read(const node::Lunar& node, Frame frame);
  Outcome read(const node::Break& node, Frame frame);
  Outcome nth_business_day(const node::Numbered& node, Period whole);
  Outcome business_days_from(Date date, int days);
  Outcome read(const node::Season& node, Frame frame);
  Outcome by_calendar(const std::function<Outcome(const Workdays&)>& step);

  // offsets.cpp
  Outcome read(const node::Shift& node, Frame frame);
  Outcome read(const node::Window& node, Frame frame);
  Outcome shift(const Extent& base, const Amount& amount, int direction);
  Outcome move(const Extent& base, const Amount& amount, int direction);
  Outcome window(const Extent& base, const Amount& amount, int direction);

  // ranges.cpp
  Outcome read(const node::Between& node, Frame frame);
  Outcome read(const node::Open& node, Frame frame);
  Outcome other_end(const node::Between& node, NodeId leader, const Extent& known);
  Outcome join(const node::Between& node, const Extent& first, const Extent& last);

  // clock.cpp
  Outcome read(const node::Timed& node, Frame frame);
  Outcome time_on(Date day, const TimeOfDay& time, const Zone& zone);
  Outcome time_from(Date day, std::chrono::seconds start, const TimeOfDay& time, const Zone& zone);
  std::vector<std::chrono::seconds> readings_of(const ClockTime& clock, DayPart part, Date day);

  // schedule.cpp
  std::vector<Reading> next_of(const Repetition& rule, std::optional<std::chrono::seconds> time,
                               const Zone& zone);

  const Tree& tree_;
  const TimeContext& context_;
  const Policy& policy_;
  const Bearing& bearing_;
  Trace& trace_;
  DateOrder order_;
  bool contrary_;
  /// Set while the clause, or a bound such as "since" or "by", says which way to look.
  Prefer implied_preference_;
  /// Set while an earlier time stands in for today.
  const Extent* origin_ = nullptr;
  int steps_ = 0;
};

}  // namespace nowline::language
