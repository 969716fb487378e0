#include "discourse/footing.hpp"

#include <algorithm>

#include "discourse/form.hpp"

namespace nowline::discourse {
namespace {

using namespace language;

// So recent a date may be a slip, or the subject of a complaint, as well as next year's.
constexpr int only_days_away = 21;

Date first_day_of(const Evaluation& evaluation) {
  return evaluation.extent.value().days.first;
}

// One reading if they agree or the second has none.
Evaluation either(Evaluation likelier, const Evaluation& other) {
  Resolution& resolution = likelier.resolution;
  if (resolution.reading && other.resolution.reading &&
      resolution.reading != other.resolution.reading) {
    resolution.candidates = {*resolution.reading, *other.resolution.reading};
    resolution.status = Status::ambiguous;
    resolution.reason = "The conversation allows both. Name the date.";
    resolution.reading.reset();
    likelier.extent.reset();
  }
  return likelier;
}

class Settling {
 public:
  Settling(const Phrase& phrase, const Footing& footing, TimeContext said, const Policy& policy)
      : phrase_(phrase),
        tree_(*phrase.tree),
        footing_(footing),
        said_(std::move(said)),
        policy_(policy),
        cycle_(tree_.shape(core_of(phrase)).cycle) {}

  Evaluation run() {
    if (footing_.link == Link::unknown) {
      return {{.reason = "It counts from a time that the conversation does not give.",
               .relative = true}};
    }
    if (const auto* shift = phrase_.as<node::Shift>();
        shift != nullptr && footing_.link == Link::stay) {
      const NodeId days = tree_.add(node::Window{shift->amount, 1, shift->base});
      return either(evaluate(tree_, days, said_, policy_, {footing_.direction}),
                    towards(footing_.direction));
    }
    if (footing_.link == Link::before_today) {
      return as_of(said_.today() - (policy_.windows_end_yesterday ? 0 : 1), phrase_.root,
                   Prefer::none);
    }
    if (!footing_.earlier) {
      return by_direction();
    }
    const Extent earlier = extent_of(*footing_.earlier);
    switch (footing_.link) {
      case Link::later:
      case Link::sooner:
        return moved(earlier);
      case Link::within:
        return within(earlier);
      case Link::near:
        return near(earlier);
      case Link::after:
        return as_of(earlier.days.last + (cycle_ == Unit::week ? 1 : 0), phrase_.root,
                     Prefer::future);
      case Link::same_time:
        return same_time(earlier);
      default:
        return in_nearer_half(from(earlier, phrase_.root), earlier);
    }
  }

 private:
  Evaluation towards(Prefer direction) const {
    return evaluate(tree_, phrase_.root, said_, policy_, {direction});
  }
  Evaluation from(const Extent& earlier, NodeId root) const {
    return evaluate(tree_, root, said_, policy_, {.earlier = earlier});
  }
  Evaluation as_of(Date day, NodeId root, Prefer direction) const {
    return evaluate(tree_, root, {said_.zone().start_of(day), said_.zone()}, policy_, {direction});
  }

  // From 3pm, "make it 4:30" stays in the afternoon.
  Evaluation in_nearer_half(Evaluation day, const Extent& earlier) const {
    for (const Instant time : std::vector(day.resolution.possible_times)) {
      if (earlier.is_instant &&
          std::chrono::abs(time - earlier.from.value_or(Instant())) <= std::chrono::hours(3)) {
        day.extent = Extent::of_instant(time, Unit::minute, said_.zone());
        day.resolution.reading = day.extent->reading(said_.zone());
        day.resolution.kind = Kind::instant;
        day.resolution.possible_times.clear();
      }
    }
    return day;
  }

  Evaluation moved(const Extent& earlier) const {
    const auto* length = phrase_.as<node::Duration>();
    if (length == nullptr) {
      return towards(Prefer::none);
    }
    const NodeId shift =
        tree_.add(node::Shift{length->amount, footing_.link == Link::later ? 1 : -1});
    return from(earlier, tree_.add(node::Assumed{Convention::implied_anchor, shift}));
  }

  Evaluation within(const Extent& earlier) const {
    const NodeId period = tree_.add(node::Relative{cycle_.value_or(Unit::year)});
    return as_of(earlier.days.first, tree_.add(node::Within{phrase_.root, period}), Prefer::none);
  }

  Evaluation near(const Extent& earlier) const {
    if (!cycle_) {  // 改到两天后 may count from either.
      return either(same_time(earlier), towards(Prefer::none));
    }
    const Date day = earlier.days.first;
    Evaluation coming = as_of(day, phrase_.root, Prefer::future);
    Evaluation gone = as_of(day, phrase_.root, Prefer::past);
    if (!coming.extent || !gone.extent || first_day_of(gone) < said_.today()) {
      return coming;
    }
    Evaluation nearest = first_day_of(coming) - day <= day - first_day_of(gone) ? coming : gone;
    return cycle_ >= Unit::year ? nearest : either(within(earlier), nearest);
  }

  Evaluation same_time(const Extent& earlier) const {
    const auto* timed = phrase_.as<node::Timed>();
    if (timed == nullptr) {  // "Same time next week" is a week after it.
      return from(earlier, tree_.add(node::Assumed{Convention::implied_anchor, phrase_.root}));
    }
    const std::chrono::hh_mm_ss clock(
        said_.zone().at(earlier.from.value_or(Instant())).time_of_day);
    const ClockTime same{.hour = static_cast<int>(clock.hours().count()),
                         .minute = static_cast<int>(clock.minutes().count()),
                         .form = ClockTime::Form::twenty_four_hour};
    return evaluate(tree_, tree_.add(node::Timed{{.clock = same}, timed->day}), said_, policy_,
                    {footing_.direction});
  }

  // Whether all of it lies on the side of now that the clause does not look to.
  bool is_behind(const Evaluation& evaluation) const {
    const Extent& extent = evaluation.extent.value();
    const bool looks_ahead = footing_.direction == Prefer::future;
    if (!extent.possible_times.empty()) {
      return std::ranges::all_of(extent.possible_times, [&](Instant time) {
        return (time < said_.as_of()) == looks_ahead;
      });
    }
    const InstantRange instants = extent.reading(said_.zone()).instants;
    return looks_ahead ? instants.until && instants.until <= said_.as_of()
                       : instants.from > said_.as_of();
  }

  // Of "this Friday" and "this March", but not of "last Friday".
  std::optional<Unit> own_period() const {
    const NodeId core = core_of(phrase_);
    if (const auto* occurrence = tree_.get<node::Occurrence>(core)) {
      return occurrence->steps == 0 ? std::optional(Unit::year) : std::nullopt;
    }
    const auto* assumed = tree_.get<node::Assumed>(core);
    const auto* day = assumed != nullptr && assumed->convention == Convention::weekday_of_week
                          ? tree_.get<node::Within>(assumed->base)
                          : nullptr;
    const auto* week = day != nullptr ? tree_.get<node::Relative>(day->container) : nullptr;
    return week != nullptr && week->offset == 0 ? std::optional(Unit::week) : std::nullopt;
  }

  Evaluation by_direction() const {
    Evaluation alone = towards(Prefer::none);
    if (footing_.direction == Prefer::none) {
      return alone;
    }
    const int step = footing_.direction == Prefer::future ? 1 : -1;
    const Date today = said_.today();
    if (alone.trace.has(Convention::implied_day)) {
      return of_clock(std::move(alone), step);
    }
    if (const auto period = own_period(); period && phrase_.as<node::Open>() == nullptr) {
      return of_own_period(alone, *period, step);
    }

    Evaluation chosen = towards(footing_.direction);
    if (!chosen.extent || !cycle_ || !chosen.trace.has(Convention::direction)) {
      return chosen;
    }
    // On a Friday, "Friday" is as likely a week away.
    if (cycle_ == Unit::week && chosen.extent->days == Period{today, today}) {
      const Evaluation next = as_of(today + step, phrase_.root, footing_.direction);
      return is_behind(chosen) ? next : either(std::move(chosen), next);
    }
    if (footing_.strength == Strength::weak && cycle_ >= Unit::year &&
        !alone.resolution.candidates.empty()) {
      return either(std::move(chosen), towards(step > 0 ? Prefer::past : Prefer::future));
    }
    const bool is_disputed = alone.extent && !alone.trace.read_festival &&
                             (footing_.strength == Strength::weak ||
                              (footing_.strength == Strength::fair &&
                               std::abs(first_day_of(alone) - today) <= only_days_away));
    return is_disputed ? either(std::move(chosen), alone) : chosen;
  }

  Evaluation of_clock(Evaluation alone, int step) const {
    if (!alone.extent) {
      return alone;
    }
    Evaluation next = directed(from(Extent::of(said_.today() + step), phrase_.root));
    // At noon, "at 7" may be this evening or tomorrow morning.
    const std::vector<Instant>& halves = alone.extent->possible_times;
    const bool straddles =
        halves.size() > 1 && (halves.front() < said_.as_of()) != (halves.back() < said_.as_of());
    const bool is_likelier_behind = straddles && (halves.front() < said_.as_of()) == (step > 0);
    if (is_likelier_behind) {
      return either(std::move(next), alone);
    }
    return is_behind(alone) ? next : alone;
  }

  Evaluation of_own_period(const Evaluation& alone, Unit period, int step) const {
    if (period == Unit::year) {
      const auto* occurrence = tree_.get<node::Occurrence>(phrase_.root);
      return occurrence == nullptr || footing_.strength == Strength::weak
                 ? alone
                 : evaluate(tree_, occurrence->pattern, said_, policy_, {footing_.direction});
    }
    const bool has_passed =
        alone.extent && first_day_of(alone) != said_.today() && is_behind(alone);
    // "This Friday's report" only sounds past.
    return has_passed && (step > 0 || footing_.strength == Strength::firm)
               ? directed(as_of(said_.today() + 7 * step, phrase_.root, Prefer::none))
               : alone;
  }

  static Evaluation directed(Evaluation evaluation) {
    evaluation.resolution.policies.push_back(name_of(Convention::direction));
    return evaluation;
  }

  const Phrase& phrase_;
  Tree& tree_;
  const Footing& footing_;
  TimeContext said_;
  const Policy& policy_;
  std::optional<Unit> cycle_;
};

}  // namespace

Extent extent_of(const Reading& reading) {
  static constexpr std::array units = {Unit::second, Unit::minute, Unit::hour,    Unit::day,
                                       Unit::week,   Unit::month,  Unit::quarter, Unit::half,
                                       Unit::year,   Unit::decade, Unit::century};
  const auto& [start, end] = reading.range;
  const bool has_hours = reading.grain < Grain::day;
  return {.days = {start.value_or(end.value_or(Date())), end.value_or(start.value_or(Date()))},
          .unit = units.at(static_cast<std::size_t>(reading.grain)),
          .from = has_hours ? reading.instants.from : std::nullopt,
          .until = has_hours ? reading.instants.until : std::nullopt,
          .is_instant = reading.kind == Kind::instant};
}

Evaluation settle(const Phrase& phrase, const Footing& footing, const TimeContext& said,
                  const Policy& policy) {
  return Settling(phrase, footing, {footing.written_at.value_or(said.as_of()), said.zone()}, policy)
      .run();
}

}  // namespace nowline::discourse
