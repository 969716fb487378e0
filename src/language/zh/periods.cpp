#include <algorithm>

#include "language/grammar/phrases.hpp"
#include "language/zh/chinese.hpp"

namespace nowline::language::zh {
namespace {

// 本周, 下下个月, 上一季度, 下个工作日.
Match relative_period(Cursor at) {
  const Token& word = at.peek();
  const auto direction = at.take(Tag::shift);
  if (!direction) {
    return {};
  }
  const int offset = *direction * static_cast<int>(std::min<std::int64_t>(word.number, 1'000'000));
  const bool one = at.skip_if(at.peek().means(Tag::numeral, 1) ||
                              (at.peek().digits == 1 && at.peek().number == 1));
  const bool classified = at.skip(Tag::classifier);
  // 上个四月, 下一个春节.
  if (const Match date = classified && std::abs(offset) < 4 ? point(at) : Match();
      date && at.shape(date).cycle == Unit::year && !at.shape(date).current) {
    return at.after(date).match(node::Occurrence{date.node, offset});
  }
  at.skip(Tag::complete);
  const bool abbreviated = at.sees(Tag::abbreviation);
  const auto unit = at.peek().is_han() ? at.take<Unit>(Tag::unit) : std::nullopt;
  if (unit < Unit::day) {
    return {};
  }

  if (*unit == Unit::business_day) {
    return at.match(node::Shift{Amount::of(std::abs(offset), *unit), offset < 0 ? -1 : 1});
  }
  // 上一天班 is a day's work, 这天 is "that day", and 上旬 a part of a month.
  const bool is_today = offset == 0 && !word.is(Tag::rolling) && !word.is(Tag::following) &&
                        at.sees(Tag::date_suffix, -1);
  if ((*unit == Unit::day && !is_today) ||
      (*unit == Unit::ten_days && offset != 0 && !one && !classified)) {
    return {};
  }
  if (*unit == Unit::year && (word.is(Tag::following) || (word.is(Tag::rolling) && !one))) {
    return {};  // 当年 and 这年 tell of the past.
  }
  const node::Relative relative{*unit, offset};
  const Evidence evidence = certain_if(!abbreviated || !one);
  return word.is(Tag::following) ? at.match(from_implied_anchor(at, relative), evidence)
                                 : at.match(relative, evidence);
}

// 那天, 次年, 同月, 第二天: about time, but with no date to give.
Match undated(Cursor at) {
  if (at.sees(Tag::season)) {
    return at.ahead(1).match(season_of(at, at.peek()), Evidence::doubtful);
  }
  if (at.skip(Tag::then)) {  // But in 春节那天 and 出发那天 it only ends another phrase.
    const bool ends_another =
        at.peek(-2).is_han() &&
        (at.peek(-2).is_unknown() || at.sees(Tag::key, -2) || at.sees(Tag::numeral, -2));
    return at.match(from_earlier(at, today(at)), certain_if(!ends_another));
  }
  const bool second = at.sees(Tag::ordinal_prefix) && at.peek(1).means(Tag::numeral, 2);
  at = at.ahead(second ? 2 : 0);
  const auto offset = second ? 1 : at.take(Tag::anaphor);
  if (!offset) {
    return {};
  }
  at.skip_if(at.peek().means(Tag::numeral, 1) || at.sees(Tag::classifier));
  const auto unit = at.peek().is_han() ? at.take<Unit>(Tag::unit) : std::nullopt;
  if (unit < Unit::day || (second && unit == Unit::quarter) || at.sees(Tag::after_day)) {
    return {};
  }
  return at.match(from_earlier(at, at.add(node::Relative{*unit, *offset})));
}

// 初, 底, 中旬, 上半月: which part of `whole`, a period of `unit`.
std::optional<Node> read_portion(Cursor& at, Unit unit, NodeId whole) {
  const Token& word = at.peek();
  const bool one_step = word.is(Tag::repeats) && word.is(Tag::shift) && word.number == 1;
  if (unit == Unit::month && at.sees_unit(Unit::ten_days, 1) &&
      (one_step || word.means(Tag::portion, Portion::mid))) {
    at = at.ahead(2);
    return node::Numbered{Unit::ten_days, one_step ? 2 + word.value(Tag::shift) : 2, whole};
  }
  const int classifier = at.sees(Tag::classifier, 2) ? 1 : 0;
  if ((one_step || word.is(Tag::relation)) && at.sees(Tag::half, 1) &&
      at.sees_unit(unit, 2 + classifier)) {
    at = at.ahead(3 + classifier);
    const bool first = word.value(one_step ? Tag::shift : Tag::relation) < 0;
    return node::Part{first ? Portion::first_half : Portion::second_half, whole};
  }

  // The unit may be said again: 3月月底, 今年年初.
  Cursor next = at;
  next.skip_unit(unit);
  const auto portion = next.peek().is_han() ? next.take<Portion>(Tag::portion) : std::nullopt;
  if (!portion) {
    return std::nullopt;
  }
  at = next;
  return node::Part{*portion, whole};
}

// 月底, 年初, 下旬, 下半周, 周末: parts of the period that holds today.
Match own_part(Cursor at) {
  if (at.peek().is_han() && at.skip_unit(Unit::weekend)) {
    return at.match(current(at, Unit::weekend));
  }
  if (at.sees(Tag::within, 1) && (at.sees_unit(Unit::year) || at.sees_unit(Unit::month)) &&
      !is_number(at.previous())) {
    return at.ahead(2).match(
        node::Part{Portion::rest, current(at, Unit(at.peek().value(Tag::unit)))});  // 年内.
  }
  for (const Unit unit : {Unit::week, Unit::month, Unit::quarter, Unit::year}) {
    const bool named = at.sees_unit(unit) || at.sees_unit(unit, 2) || at.sees_unit(unit, 3) ||
                       (unit == Unit::month && at.sees_unit(Unit::ten_days, 1));
    Cursor next = at;
    if (named && !at.sees(Tag::relation) && !(at.sees(Tag::portion) && !at.sees(Tag::unit, 1))) {
      const auto part = read_portion(next, unit, current(at, unit));
      if (part && next.position() > at.position() + 1) {
        return next.match(*part);
      }
    }
  }
  return {};
}

// 第一周, 首季度, 最后三天, 前2周, 第二个周日, 倒数第二天.
Match nth_of(Cursor at, Match whole) {
  int index = 0;
  std::optional<int> count = 1;
  const bool from_end = at.skip(Tag::from_end);
  if (at.skip(Tag::ordinal_prefix)) {
    index = read_small_number(at, 366).value_or(0) * (from_end ? -1 : 1);
  } else if (at.peek().is_han() && at.skip(Tag::ordinal)) {
    index = 1;
  } else if (!at.sees(Tag::whole) &&
             (at.sees(Tag::final) || at.sees(Tag::relation) || at.sees(Tag::starting))) {
    const Token& word = at.advance();
    index = word.is(Tag::starting) || word.means(Tag::relation, -1) ? 1 : -1;
    count =
        word.is(Tag::final) ? read_small_number(at, 366).value_or(1) : read_small_number(at, 366);
  }
  if (index == 0 || count < 1) {
    return {};
  }

  const bool classified = at.skip(Tag::classifier);
  if (const auto weekday = classified && count == 1 ? read_weekday(at) : std::nullopt) {
    return at.match(node::WeekdayOf{*weekday, whole.node, index});
  }
  const auto unit = at.peek().is_han() ? at.take<Unit>(Tag::unit) : std::nullopt;
  if (unit < Unit::day || *unit >= at.shape(whole).unit) {
    return {};
  }
  return at.match(node::Numbered{*unit, index, whole.node, count.value_or(1)});
}

// 去年今天, 明天这个时候, 去年同期.
Match same_time_in(Cursor at, Match period) {
  if (at.sees(Tag::same) &&
      (at.sees(Tag::period, 1) || (at.sees(Tag::unit, 1) && at.shape(period).unit == Unit::year))) {
    const auto compared = same_period_in(at, period.node);
    return compared ? at.ahead(2).match(*compared) : Match();
  }
  if (at.shape(period).unit == Unit::year && at.peek().means(Tag::shift, 0)) {  // 去年本月.
    const Match own = at.read(relative_period);
    const auto moved = own ? same_moment_in(at, period.node, false) : std::nullopt;
    return moved ? at.match(node::Relative{at.shape(own).unit, 0, *moved}) : Match();
  }
  const bool is_day = at.shape(period).is_day();
  const bool says_today = at.peek().means(Tag::day_offset, 0) && at.sees_unit(Unit::day, 1);
  if (says_today && at.tree().get<node::Shift>(period.node) != nullptr) {  // 一年后的今天.
    return at.ahead(2).match(period.node);
  }
  const bool today_follows = says_today && !is_day;
  if (!today_follows && !at.sees(Tag::same_time)) {
    return {};
  }
  at = at.ahead(today_follows ? 2 : 1);
  if (const auto moved = same_moment_in(at, period.node, is_day)) {
    return at.match(*moved);
  }
  return at.match(node::Refusal{refusals::earlier_time});
}

}  // namespace

Match period(Cursor at) {
  return longest(at, relative_period, own_part, undated);
}

Match part_of(Cursor at, Match whole) {
  const Shape shape = at.shape(whole);
  const bool linked = at.skip(Tag::of);
  const Match same = same_time_in(at, whole);
  if (same || shape.unit <= Unit::business_day) {
    return same;
  }

  if (at.sees(Tag::season) && at.peek().value(Tag::season) < 0) {
    return at.ahead(1).match(season_of(at, at.peek()));
  }
  if (shape.unit == Unit::week && at.skip_unit(Unit::weekend)) {
    return at.match(
        node::Relative{Unit::weekend, 0, at.add(node::WeekdayOf{Weekday::saturday, whole.node})});
  }
  if (const Match decade = shape.unit == Unit::century ? written_date(at) : Match()) {
    const auto* year = at.tree().get<node::Year>(decade.node);
    if (year != nullptr && year->unit == Unit::decade && year->two_digit) {
      return at.after(decade).match(
          node::Numbered{Unit::decade, static_cast<int>(year->number / 10) + 1, whole.node});
    }
  }

  Cursor next = at;
  const Unit unit = shape.unit == Unit::fiscal_year ? Unit::year : shape.unit;
  const bool bare = at.sees(Tag::portion) && !at.sees(Tag::unit, 1) &&
                    at.peek().value(Tag::portion) < static_cast<int>(Portion::so_far);
  const auto part = bare && (linked || shape.unit == Unit::ten_days)
                        ? std::nullopt
                        : read_portion(next, unit, whole.node);
  return longer(nth_of(at, whole), part ? next.match(*part) : Match());
}

}  // namespace nowline::language::zh
