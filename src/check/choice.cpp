#include "check/choice.hpp"

#include "check/stated.hpp"
#include "timeline/slots.hpp"

namespace nowline::check {
namespace {

using discourse::Intent;
using timeline::Record;
using timeline::Stretch;
using namespace std::chrono_literals;

class Choice {
 public:
  Choice(const Stretch& slot, const Evidence& evidence, const Constraints& terms,
         const Arguments& booking)
      : slot_(slot),
        evidence_(evidence),
        terms_(terms),
        booking_(booking),
        zone_(evidence.context.zone()) {
    if (terms.length && slot_.until == slot_.from) {
      slot_.until += terms.length->length;
    }
  }

  std::optional<Finding> run() const {
    const Timeline& known = evidence_.timeline();

    const bool is_users = is_named();
    const timeline::Slots slots(known.records, known.hours, booking_, zone_,
                                terms_.wants(Intent::vacancy));
    const std::vector<const Record*> openings = slots.openings_beside(slot_.from);
    if (const auto* rule = openings.empty() ? known.hours.broken_by(slot_, zone_) : nullptr;
        rule != nullptr && (!is_users || binds_user(*rule))) {
      return Finding{.code = FindingCode::outside_hours,
                     .because = {Ground::Source::instructions, rule->words}};
    }
    if (is_users) {
      return std::nullopt;
    }
    const std::optional<Stretch> first = first_free(slots, openings);
    const auto with_first = [&](Finding finding) {
      if (first) {
        finding.expected = Value::of(first->from, zone_).days;
        finding.right = spelled(Stretch{first->from, first->from}, zone_);
      }
      return finding;
    };
    if (const Record* taken = slots.clash(slot_)) {
      return with_first(
          {.code = FindingCode::slot_taken,
           .because = {Ground::Source::result, spelled(taken->stretch(zone_).value(), zone_)}});
    }
    // Some minutes between meetings are no fault.
    if (terms_.wants(Intent::soonest) && first &&
        first->from + (openings.empty() ? 15min : 0min) < slot_.from) {
      return with_first({.code = FindingCode::not_first_free,
                         .because = {Ground::Source::result, spelled(*first, zone_)}});
    }
    return std::nullopt;
  }

 private:
  // The model chose a closed day for the user's hour, or the rule is one that nobody may break.
  bool binds_user(const timeline::Hours::Rule& rule) const {
    const DateRange day = Value::of(slot_.from, zone_).days.value();
    const bool names_day = std::ranges::any_of(terms_.days, [&day](const OnDay& term) {
      return std::ranges::count(term.allowed, day) > 0;
    });
    return (rule.is_closed && rule.clocks.empty() && !names_day) ||
           (rule.is_strict && terms_.binding.begin + 1 == evidence_.turn_end &&
            timeline::shared(rule.topic, terms_.binding.words) > 0 &&
            std::ranges::none_of(terms_.binding.facts,
                                 [](const auto* fact) { return fact->distance.has_value(); }));
  }

  // The user named its hour, or agreed to it, or had it counted from something.
  bool is_named() const {
    const auto clock = static_cast<int>(zone_.at(slot_.from).time_of_day.count());
    const auto names_hour = [&](const AtClock& term) {
      const bool is_hour =
          term.allowed.front().is_moment() || (term.is_stretch() && !terms_.wants(Intent::vacancy));
      return is_hour && (!term.fact->place.empty() ||
                         std::ranges::any_of(term.allowed, [clock](ClockSpan span) {
                           return std::abs(span.from - clock) <= 120;
                         }));
    };
    return std::ranges::any_of(terms_.clocks, names_hour) ||
           std::ranges::any_of(terms_.binding.facts,
                               [](const auto* fact) { return fact->distance.has_value(); });
  }

  // The earliest time in an opening at which the slot meets every term.
  std::optional<Instant> earliest_in(const Stretch& opening, bool is_fixed) const {
    const Date day = zone_.at(opening.from).date;
    Stretch left{std::max(opening.from, evidence_.context.as_of() + 30min), opening.until};
    bool has_day = day == zone_.at(slot_.from).date;
    bool names_day = false;
    const auto is_own = [this](const Term& term) {
      return term.is_users && term.fact->message >= terms_.binding.begin &&
             terms_.binding.serves(*term.fact);
    };
    for (const AtClock& term : terms_.clocks) {
      for (const auto& [from, until] :
           is_own(term) ? std::span(term.allowed) : std::span<const ClockSpan>()) {
        left = {std::max(left.from, zone_.start_of(day) + std::chrono::seconds(from)),
                std::min(left.until, zone_.start_of(day) + std::chrono::seconds(until))};
      }
    }
    const DateRange chosen = Value::of(slot_.from, zone_).days.value();
    for (const OnDay& term : terms_.days) {
      if (is_own(term) && term.fact->form != discourse::Form::clock &&
          term.fact->form != discourse::Form::present) {
        names_day = true;
        has_day =
            has_day || (term.allowed.size() == 1 && term.allowed.front().contains({day, day}) &&
                        term.allowed.front().contains(chosen));
      }
    }
    const auto needed =
        opening.until > opening.from
            ? std::max<Instant::duration>(slot_.until - slot_.from, is_fixed ? 0min : 1min)
            : 0min;
    return (has_day || (!names_day && is_fixed)) && left.until - left.from >= needed &&
                   (!is_fixed || left.from == opening.from)
               ? std::optional(left.from)
               : std::nullopt;
  }

  std::optional<Stretch> first_free(const timeline::Slots& slots,
                                    const std::vector<const Record*>& openings) const {
    const auto is_unread = [](const discourse::Fact* fact) {
      return fact->role == discourse::Role::replaced || fact->role == discourse::Role::recurrence ||
             (fact->role != discourse::Role::length && ranges_of(*fact).empty() &&
              fact->stance == discourse::Stance::asked);
    };
    if (std::ranges::any_of(terms_.binding.facts, is_unread) || terms_.wants(Intent::excepts)) {
      return std::nullopt;
    }
    std::optional<Stretch> first;
    const auto weigh = [&](const Stretch& opening, bool is_fixed) {
      if (const auto from = earliest_in(opening, is_fixed);
          from && (!first || from < first->from)) {
        first = {*from, std::max(opening.until, *from)};
      }
    };
    // "With Dr Lee" rules out the openings of the others.
    timeline::Words wanted = openings.empty() ? timeline::Words() : openings.front()->words();
    std::erase_if(wanted,
                  [this](const std::string& word) { return !terms_.binding.words.contains(word); });
    const std::vector<Stretch> obstacles =
        openings.empty() ? std::vector<Stretch>() : slots.obstacles();
    for (const Record* opening : openings) {
      const Stretch own = opening->stretch(zone_).value();
      const Stretch taken_up{own.from, std::max(own.until, own.from + 1min)};
      if (timeline::shared(wanted, opening->words()) == wanted.size() &&
          (opening->state == Record::State::plain ||
           std::ranges::none_of(
               obstacles, [&taken_up](const Stretch& one) { return one.overlaps(taken_up); }))) {
        weigh(own, true);
      }
    }
    // A gap proves nothing of a slot whose length nobody gave.
    const Date chosen = zone_.at(slot_.from).date;
    for (int back = 0; openings.empty() && slot_.until > slot_.from && back < 7; ++back) {
      for (const Stretch& gap : slots.gaps(chosen - back)) {
        weigh(gap, false);
      }
    }
    return first;
  }

  Stretch slot_;
  const Evidence& evidence_;
  const Constraints& terms_;
  const Arguments& booking_;
  const Zone& zone_;
};

}  // namespace

std::optional<Finding> check_choice_of(const Stretch& slot, const Evidence& evidence,
                                       const Constraints& terms, const Arguments& booking) {
  return Choice(slot, evidence, terms, booking).run();
}

}  // namespace nowline::check
