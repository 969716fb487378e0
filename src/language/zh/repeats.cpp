#include "language/grammar/phrases.hpp"
#include "language/repetition.hpp"
#include "language/zh/chinese.hpp"

namespace nowline::language::zh {
namespace {

// The further days of 每周一、三、五 or 每月1号和15号, which are no dates of their own.
void read_more_days(Cursor& at, Repetition& repetition) {
  for (int days = 0; days < 12; ++days) {
    Cursor next = at;
    const bool through = next.skip(Tag::to);
    const bool linked = through || next.skip(Tag::conjunction);
    if (const Match day = linked ? point(next) : Match(); day && next.shape(day).cycle) {
      add_days(repetition, at.tree(), day.node, through);
      at = next.after(day);
    } else if (next.sees(Tag::numeral) && !next.sees(Tag::after_one, 1) &&
               number_stands_alone(next.ahead(1))) {
      const int number = next.peek().value(Tag::numeral);
      if (repetition.weekdays != 0 && number >= 1 && number <= 7) {
        add_days(repetition, at.tree(), weekday_of_week(at, Weekday(number)), through);
      } else {
        repetition.period.reset();
      }
      at = next.ahead(1);
    } else {
      return;
    }
  }
}

}  // namespace

// 每月 and 每周五 are points, so that 每月最后一天下午 is read as one.
Match every_period(Cursor at) {
  const bool spaced = at.sees(Tag::other);
  if (!at.peek().is_han() || !at.skip(Tag::every)) {
    return {};
  }
  if (const auto amount = read_amount(at, true)) {
    // 每隔两天 is every second day to some, and every third to others.
    const bool is_disputed = spaced && amount->largest() >= Unit::day;
    return at.match(
        node::Recurrence{amount->largest(), is_disputed ? Repetition() : every(*amount)});
  }
  at.skip(Tag::classifier);
  Repetition repetition{.period = spaced ? std::nullopt : std::optional(Unit::day)};
  if (at.sees(Tag::day_part)) {
    return at.match(node::Recurrence{Unit::day, repetition});
  }

  const Match day = at.sees(Tag::on_days) ? Match() : point(at);
  if (day && at.shape(day).cycle) {
    at = at.after(day);
    // 每周一次 is "once a week".
    if (at.skip_if(at.sees(Tag::numeral, -1) && at.sees(Tag::frequency))) {
      repetition.period.reset();
    }
    add_days(repetition, at.tree(), day.node);
    read_more_days(at, repetition);
    return at.match(node::Recurrence{Unit::day, repetition});
  }
  const Token& word = at.peek();
  const auto unit = at.take<Unit>(Tag::unit);
  if (!unit) {
    return {};
  }
  repetition.period = spaced ? std::nullopt : unit;
  add_weekdays(repetition, word);
  Cursor next = at;
  next.skip(Tag::of);
  if (const Match first = next.read(point);
      first && next.shape(first).cycle && next.sees(Tag::conjunction)) {
    add_days(repetition, at.tree(), first.node);
    read_more_days(next, repetition);
    return next.match(node::Recurrence{Unit::day, repetition});
  }
  return at.match(node::Recurrence{*unit == Unit::weekend ? Unit::day : *unit, repetition});
}

// 一天三次, 两周一次.
Match recurrence(Cursor at) {
  const bool found =
      read_amount(at, true) && read_number(at) && at.peek().is_han() && at.skip(Tag::frequency);
  return found ? at.match(node::Recurrence{}) : Match();
}

// 同比, 环比, 周同比, 月环比, 上期.
Match comparison(Cursor at) {
  if (at.peek().is_han() && at.peek().means(Tag::shift, -1) && at.sees(Tag::period, 1) &&
      at.sees(Tag::pronoun, -1)) {
    return at.ahead(2).match(node::Compared{});
  }
  const auto stated =
      at.peek().is_han() && at.sees(Tag::comparison, 1) ? at.take<Unit>(Tag::unit) : std::nullopt;
  const auto usual = at.peek().is_han() ? at.take(Tag::comparison) : std::nullopt;
  if (!usual || (stated && *stated < Unit::day)) {
    return {};
  }
  return at.match(node::Compared{stated || *usual < 0 ? stated : Unit(*usual)});
}

}  // namespace nowline::language::zh
