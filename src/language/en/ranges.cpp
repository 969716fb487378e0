#include <algorithm>

#include "language/en/english.hpp"
#include "language/grammar/numeric.hpp"
#include "language/grammar/phrases.hpp"

namespace nowline::language::en {
namespace {

bool skip_connector(Cursor& at, bool between) {
  if (!at.skip(Tag::to) && !(between && at.skip(Tag::plus_word))) {
    return false;
  }
  at.skip_joined(Tag::dash);
  return true;
}

// The 3 of "3–5 March", or the 5 of "March 3–5".
Match bare_day(Cursor at) {
  at.skip(Tag::the);
  const auto day = read_day_number(at);
  if (!day || !number_stands_alone(at)) {
    return {};
  }
  return at.match(day_of(at, *day, unstated(at, Unit::month)), Evidence::doubtful);
}

// The "22 this month" of "4 to 22 this month".
Match bare_day_in_month(Cursor at) {
  const Match day = at.read(bare_day);
  at.skip_if(at.sees(Tag::in));
  const Match month = day && at.sees(Tag::shift) ? at.read(point) : Match();
  return month && at.shape(month).unit == Unit::month
             ? at.match(node::Within{day.node, month.node}, Evidence::likely)
             : Match();
}

// The 26 of "2025–26".
Match short_end_year(Cursor at, Match first) {
  const auto* year = at.tree().get<node::Year>(first.node);
  const auto last = at.peek().joined ? at.take_digits(2, 2) : std::nullopt;
  if (year == nullptr || year->unit != Unit::year || !last || !number_stands_alone(at)) {
    return {};
  }
  const std::int64_t number = year->number / 100 * 100 + *last;
  const bool soon_after = number > year->number && number - year->number <= 10;
  return soon_after ? at.match(node::Year{number}, Evidence::likely) : Match();
}

Evidence evidence_of(Cursor at, Match first, Match last, bool opened) {
  const auto* first_year = at.tree().get<node::Year>(first.node);
  const auto* last_year = at.tree().get<node::Year>(last.node);
  if (first_year != nullptr && last_year != nullptr && first_year->unit == Unit::year) {
    const bool round = first_year->number % 50 == 0 && last_year->number % 50 == 0;
    const bool plausible =
        !round && last_year->number < 2200 && (opened || first_year->number >= 1700);
    return plausible ? std::max({first.evidence, last.evidence, Evidence::likely})
                     : std::min(first.evidence, last.evidence);
  }
  const bool names = at.shape(first).unit == Unit::month || at.shape(first).cycle == Unit::week;
  const bool dates = opened && at.shape(first).cycle == Unit::year;
  return std::max({first.evidence, last.evidence, likely_if(names || dates)});
}

// Whether two times are of a kind that one range would join, and not "today - 2019".
bool belong_together(Cursor at, Match first, Match last, bool worded) {
  const auto is_stretch = [&at](Match end) {
    const auto* timed = at.tree().get<node::Timed>(end.node);
    return at.tree().get<node::Vague>(end.node) != nullptr ||
           at.tree().get<node::Window>(end.node) != nullptr ||
           at.tree().get<node::Recurrence>(timed != nullptr ? timed->day : end.node) != nullptr;
  };
  const Shape one = at.shape(first);
  const Shape other = at.shape(last);
  const bool alike = one.unit == other.unit || (one.unit <= Unit::day && other.unit <= Unit::day) ||
                     (one.unit >= Unit::month && other.unit >= Unit::month) ||
                     other.unit == Unit::second;
  return !is_stretch(first) && !is_stretch(last) &&
         (alike || (worded && last.evidence != Evidence::doubtful));
}

// "From March to May", "between Jan 22 and now", "March 3–5, 2026", "9 to 12 June", "2014-2018".
Match closed_range(Cursor at) {
  const bool between = at.skip(Tag::between);
  const bool opened = between || at.skip(Tag::from);
  const Match stated = moment(at);
  const Match first = longer(stated, bare_day(at));
  if (!first) {
    return {};
  }
  const bool first_is_bare = first.node != stated.node;
  at = at.after(first);
  if (at.sees(Tag::to_date) && at.peek().value(Tag::to_date) < 0 && !first_is_bare) {
    const bool unfinished = at.tree().get<node::Relative>(first.node) != nullptr && !opened;
    return unfinished ? at.ahead(1).match(node::Part{Portion::so_far, first.node})
                      : at.ahead(1).match(node::Between{first.node, today(at)});
  }
  const bool worded = at.peek().is_word();
  if (!skip_connector(at, between)) {
    return {};
  }

  const Shape shape = at.shape(first);
  Match last = longer(longest(at, moment, bare_day_in_month), short_end_year(at, first));
  const bool first_has_day =
      shape.is_day() && shape.picked && shape.cycle != Unit::week && !at.sees(Tag::weekday, -2);
  if (const Match day = first_has_day && !first_is_bare ? bare_day(at) : Match();
      day && (!last || day.end >= last.end)) {
    Cursor end = at.after(day);
    end.skip(Tag::comma);
    const Match year = shape.cycle == Unit::year ? end.read(four_digit_year) : Match();
    if (year) {
      return end.match(node::Between{at.add(node::Within{first.node, year.node}), day.node});
    }
    last = day;
  }
  if (!last || at.after(last).sees(Tag::possessive) || !belong_together(at, first, last, worded) ||
      (first_is_bare && !(at.shape(last).is_day() && at.shape(last).picked &&
                          !at.sees(Tag::month) && at.shape(last).cycle != Unit::week))) {
    return {};
  }
  return at.after(last).match(node::Between{first.node, last.node},
                              evidence_of(at, first, last, opened));
}

// "Since March", "by month end", "no later than Friday".
Match bound_first(Cursor at) {
  const bool looks_back = at.sees(Tag::looks_back);
  const auto bound = at.take<Bound>(Tag::bound);
  const Match base = bound ? at.read(moment) : Match();
  if (!base || at.sees(Tag::possessive) || at.tree().get<node::Vague>(base.node) != nullptr) {
    return {};
  }
  return at.match(node::Open{*bound, base.node, looks_back}, base.evidence);
}

// "From Monday onwards", "2020 or later".
Match bound_last(Cursor at) {
  const bool from = at.skip(Tag::from);
  const Match base = at.read(moment);
  if (!base) {
    return {};
  }
  const bool weak = at.sees(Tag::weak) || at.sees(Tag::on);
  const auto bound = from && at.skip(Tag::on) ? Bound::since : at.take<Bound>(Tag::bound_after);
  if (!bound || at.previous().is_han() || (weak && !clause_ends(at) && !at.sees(Tag::pronoun))) {
    return {};
  }
  return at.match(node::Open{*bound, base.node}, std::max(base.evidence, Evidence::likely));
}

}  // namespace

Match range(Cursor at) {
  return longest(at, needing<closed_range, Tag::to, Tag::between, Tag::to_date>,
                 opened_by<bound_first, Tag::bound>,
                 needing<bound_last, Tag::bound_after, Tag::from>);
}

}  // namespace nowline::language::en
