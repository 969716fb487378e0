#include "language/evaluate/evaluate.hpp"

#include <fmt/format.h>

#include "language/evaluate/evaluator.hpp"
#include "language/language.hpp"

namespace nowline::language {
namespace {

std::optional<DateOrder> date_order_of(const Locale& locale, std::string_view of_text) {
  const Language* language = Language::find(locale.language);
  const std::string_view own =
      language != nullptr && language != &Language::usual() ? language->date_order : of_text;
  if (own == "ymd" || locale.language == "ko") {
    return DateOrder::year_first;
  }
  if (own == "dmy" && locale.region != "US") {
    return DateOrder::day_first;
  }
  // A Spanish text for an application that is set to en-US could be either.
  if (own == "dmy" && language == &Language::usual()) {
    return std::nullopt;
  }
  if (locale.region == "US" || locale.region == "PH") {
    return DateOrder::month_first;
  }
  // Canada and South Africa use more than one.
  const bool unknown = locale.region.empty() || locale.region == "CA" || locale.region == "ZA" ||
                       locale.region == "CN";
  return unknown ? std::nullopt : std::optional(DateOrder::day_first);
}

bool differ(const Outcome& one, const Outcome& other) {
  return one.has_dates() && other.has_dates() &&
         !one.extents.front().same_time_as(other.extents.front());
}

// One order holds for the whole expression, so that both ends of 5/1–5/7 are read alike.
Outcome in_each_date_order(const Tree& tree, NodeId root, const TimeContext& context,
                           const Policy& policy, const Bearing& bearing, Trace& trace,
                           bool contrary) {
  const auto in_order = [&](DateOrder order) {
    return Evaluator(tree, context, policy, bearing, trace, order, contrary).evaluate(root);
  };
  const auto usual = date_order_of(policy.locale, tree.date_order);
  Outcome outcome = in_order(usual.value_or(DateOrder::month_first));
  if (!trace.read_date_order) {
    return outcome;
  }

  const bool decided = usual && outcome.has_dates() && !contrary;
  if (usual == DateOrder::year_first && outcome.is_invalid()) {
    outcome = in_order(DateOrder::month_first);
  }
  for (const DateOrder order :
       {DateOrder::month_first, DateOrder::day_first, DateOrder::year_first}) {
    if (order == DateOrder::year_first && usual && outcome.has_dates()) {
      continue;
    }
    Outcome other = in_order(order);
    if (!decided) {
      outcome.merge(std::move(other),
                    "The order of day and month depends on the locale. Give one, such as en-US or "
                    "en-GB, or write YYYY-MM-DD.");
    } else if (differ(outcome, other)) {
      trace.add(Convention::date_order);
    }
  }
  return outcome;
}

void describe_undated(Evaluation& evaluation, const Node& node) {
  Resolution& resolution = evaluation.resolution;
  if (const auto* compared = std::get_if<node::Compared>(&node)) {
    evaluation.compared = *compared;
    resolution.reason =
        "It compares with a window that the text does not name. Name one, as in 上月同比 or \"last "
        "month, year on year\".";
    return;
  }

  resolution.status = Status::resolved;
  resolution.kind = Kind::recurrence;
  if (const auto* duration = std::get_if<node::Duration>(&node)) {
    resolution.kind = Kind::duration;
    const Amount& amount = duration->amount;
    for (int index = 0; index < amount.size && !amount.inexact && amount.up_to == 0; ++index) {
      resolution.duration.push_back(
          {amount.parts.at(index).count, calendar::name_of(amount.parts.at(index).unit)});
    }
  }
}

bool needs_more_than_week_start(Trace trace) {
  return trace.conventions.reset(static_cast<std::size_t>(Convention::week_start)).any();
}

void refuse_strictly(Resolution& resolution) {
  resolution.status = Status::ambiguous;
  resolution.reason = fmt::format(
      "It rests on a convention ({}), and the policy is strict. Write the dates instead.",
      fmt::join(resolution.policies, ", "));
}

// The window of the same length, one unit or one window earlier.
Period compared_days(const Extent& base, const node::Compared& compared) {
  const Period days = base.days;
  const auto unit = compared.unit ? compared.unit : base.part_of;
  const bool whole_months = days.first.day() == 1 && (days.last + 1).day() == 1;
  const int offset = compared.year ? *compared.year - days.first.year() : compared.offset;

  int months = unit ? calendar::months_in(*unit) * offset : 0;
  if (!unit && whole_months) {
    months =
        (days.first.year() - days.last.year()) * 12 + days.first.month() - days.last.month() - 1;
  }
  if (months != 0 || compared.year) {
    return {days.first.plus_months(months),
            whole_months ? (days.last + 1).plus_months(months) - 1 : days.last.plus_months(months)};
  }
  const int step = !unit ? days.length() : (*unit == Unit::day ? 1 : 7);
  return {days.first + step * offset, days.last + step * offset};
}

std::string_view basis_of(const node::Compared& compared) {
  switch (compared.unit.value_or(Unit::second)) {
    case Unit::day:
      return "day_on_day";
    case Unit::week:
      return "week_on_week";
    case Unit::month:
      return "month_on_month";
    case Unit::quarter:
    case Unit::fiscal_quarter:
      return "quarter_on_quarter";
    case Unit::year:
    case Unit::fiscal_year:
      return "year_on_year";
    default:
      return "period_on_period";
  }
}

}  // namespace

Evaluation evaluate(const Tree& tree, NodeId root, const TimeContext& context, const Policy& policy,
                    const Bearing& bearing) {
  Evaluation evaluation;
  Trace& trace = evaluation.trace;
  Outcome outcome = in_each_date_order(tree, root, context, policy, bearing, trace, false);

  Resolution& resolution = evaluation.resolution;
  if (outcome.undated) {
    describe_undated(evaluation, *outcome.undated);
    if (resolution.kind == Kind::recurrence) {
      resolution.schedule =
          Evaluator(tree, context, policy, bearing, trace, DateOrder::month_first, false)
              .schedule(root);
    }
    return evaluation;
  }
  resolution.relative = trace.read_now;
  resolution.names_festival = trace.read_festival;
  resolution.reason = outcome.reason;
  if (!outcome.has_dates()) {
    resolution.status = outcome.refusal;
    resolution.misnamed_date = outcome.misnamed_date;
    resolution.no_such_day = outcome.no_such_day;
    return evaluation;
  }

  for (std::size_t index = 0; index < trace.conventions.size(); ++index) {
    if (trace.conventions[index]) {
      resolution.policies.push_back(name_of(Convention(index)));
    }
  }
  resolution.status = outcome.extents.size() == 1 ? Status::resolved : Status::ambiguous;
  if (policy.strict && resolution.status == Status::resolved && needs_more_than_week_start(trace)) {
    refuse_strictly(resolution);
    if (Outcome contrary = in_each_date_order(tree, root, context, policy, bearing, trace, true);
        contrary.has_dates()) {
      outcome.merge(std::move(contrary), "");
    }
  }

  const Extent& likeliest = outcome.extents.front();
  const Reading reading = likeliest.reading(context.zone());
  resolution.kind = reading.kind;
  if (resolution.status == Status::resolved) {
    resolution.reading = reading;
    resolution.possible_times = likeliest.possible_times;
    evaluation.extent = likeliest;
    return evaluation;
  }
  for (const Extent& extent : outcome.extents) {
    resolution.candidates.push_back(extent.reading(context.zone()));
  }
  return evaluation;
}

void compare(Evaluation& word, Evaluation& base, const TimeContext& context, const Policy& policy) {
  if (!word.compared || !base.extent || base.extent->open_start ||
      std::abs(word.compared->offset) > 100) {
    return;
  }
  Extent window = *base.extent;
  if (window.open_end) {  // 今年以来 is compared as far as today.
    window.days.last = std::max(window.days.first, context.today());
  }
  const Outcome earlier =
      Outcome::of(compared_days(window, *word.compared), std::max(window.unit, Unit::day));
  if (!earlier.has_dates()) {
    return;
  }

  const Reading reading = earlier.extents.front().reading(context.zone());
  Resolution& resolution = word.resolution;
  resolution = {.status = Status::resolved,
                .text = resolution.text,
                .kind = reading.kind,
                .reading = reading,
                .policies = {name_of(Convention::comparison)},
                .relative = base.resolution.relative};
  if (policy.strict) {
    refuse_strictly(resolution);
    resolution.candidates = {reading};
    resolution.reading.reset();
  } else {
    base.resolution.comparisons.push_back({basis_of(*word.compared), reading});
  }
}

}  // namespace nowline::language
