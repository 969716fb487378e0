#include "language/grammar/phrases.hpp"
#include "language/zh/chinese.hpp"

namespace nowline::language::zh {
namespace {

bool may_name_event(const Token& word) {
  return word.is_han() && (word.is_unknown() || word.is(Tag::noise));
}

// 三天后, 半个月前, 再过两周, 三天内, 三年来.
Match counted(Cursor at, NodeId base) {
  const Cursor start = at;
  const bool after = at.peek().is_han() && at.skip(Tag::in);
  Cursor strict = at;
  const auto amount = read_amount(at, true);
  if (!amount) {
    return {};
  }
  const bool names_a_month = amount->largest() >= Unit::month && !read_amount(strict);
  const bool names_a_day = at.sees(Tag::date_suffix, -1);
  const bool names_a_year = amount->size == 1 && amount->largest() == Unit::year &&
                            amount->parts[0].count > 1000 && amount->parts[0].count < 2200;
  if (names_a_month || names_a_year) {
    return {};
  }
  at.skip_if(at.peek().is_han() && at.sees(Tag::about) && at.sees(Tag::offset, 1));

  if (at.peek().is_han() && at.skip(Tag::within)) {
    const NodeId deadline =
        base == NodeId::none ? at.add(node::Open{Bound::by, at.add(node::Shift{*amount})})
                             : at.add(node::Between{base, at.add(node::Shift{*amount, 1, base})});
    if (base != NodeId::none || !at.skip(Tag::of)) {
      return at.match(deadline);
    }
    return at.match(node::Either{at.add(node::Window{*amount, -1}), deadline,
                                 "It looks back or ahead. Write 过去 or 未来."});
  }
  if (at.peek().means(Tag::year_offset, 1) && at.sees(Tag::and_more) && !names_a_day) {
    return at.ahead(1).match(node::Window{*amount, -1}, Evidence::likely);
  }
  if (at.sees(Tag::looks_back) && !names_a_day) {
    return at.ahead(1).match(node::Window{*amount, -1});
  }

  const auto direction = at.peek().is_han() ? at.take(Tag::offset) : std::nullopt;
  if (!direction && !after) {
    return {};
  }
  const NodeId shifted = at.add(node::Shift{*amount, direction.value_or(1), base});
  if (names_a_day && direction < 0 && amount->parts[0].count <= 31) {
    const NodeId day =
        day_of(at, static_cast<int>(amount->parts[0].count), unstated(at, Unit::month));
    return at.match(node::Either{at.add(node::Open{Bound::by, day}), shifted,
                                 "It is by that day of the month, or so many days ago."});
  }
  // 去过三天 says how long.
  return at.match(
      shifted, certain_if(direction || !start.previous().is_han() || !start.sees(Tag::past_hour) ||
                          !start.previous().is_unknown()));
}

// 近两周, 过去的30天, 未来三天内, 前三天, 上两个月.
Match rolling_window(Cursor at) {
  const Token& word = at.peek();
  const Token& before = at.previous();
  if (!at.skip(Tag::rolling) && !at.skip(Tag::relation) &&
      !at.skip_if(word.is(Tag::repeats) && word.is(Tag::shift) && word.number == 1)) {
    return {};
  }
  const bool rolls = word.is(Tag::rolling);
  at.skip_if((rolls || word.is(Tag::whole)) && at.sees(Tag::of));
  at.skip_if(rolls && at.peek().means(Tag::shift, 0));
  const auto amount = read_amount(at, rolls);
  if (!amount || (amount->largest() == Unit::year && amount->parts[0].count > 1000)) {
    return {};
  }
  const bool just_one =
      amount->size == 1 && amount->parts[0].count == 1 && amount->up_to == 0 && !amount->inexact;
  // 这一周 is a calendar week, 上两天班 is two days' work, and 上半年 half a calendar year.
  const bool steps_back = word.is(Tag::shift) && !rolls;
  if ((word.is(Tag::shift) && just_one) ||
      (steps_back && (amount->largest() <= Unit::day || amount->parts[0].count < 1))) {
    return {};
  }
  at.skip_if(at.peek().is_han() &&
             (at.sees(Tag::within) || (at.sees(Tag::year_offset) && at.sees(Tag::and_more)) ||
              at.sees(Tag::looks_back)));

  // 发布后三天 and 前一天 count from something else.
  const bool after_event = word.joined && may_name_event(before);
  if (word.is(Tag::relation) && amount->is_one(Unit::day) && !after_event) {
    return at.match(from_earlier(at, today(at, word.value(Tag::relation))));
  }
  if (word.is(Tag::relation) && after_event) {
    const node::Shift shift{*amount, word.value(Tag::relation)};
    return at.match(at.sees(Tag::within, -1) && shift.direction > 0
                        ? from_event(at, node::Open{Bound::by, at.add(shift)})
                        : from_event(at, shift));
  }
  if (rolls) {
    return at.match(node::Window{*amount, word.value(Tag::rolling)});
  }
  const int direction = word.value(word.is(Tag::shift) ? Tag::shift : Tag::relation);
  if (just_one && amount->largest() > Unit::day) {
    return at.match(from_implied_anchor(at, node::Relative{amount->largest(), direction}));
  }
  return at.match(from_implied_anchor(at, node::Window{*amount, direction}));
}

// 手术后的第一个周五, 发布之后的周一.
Match after_event(Cursor at) {
  if (!may_name_event(at.previous()) || !at.skip(Tag::relation)) {
    return {};
  }
  if (Cursor end = at; read_amount(end, true) && end.sees(Tag::within)) {
    return {};  // A window, which keeps its amount.
  }
  const Match found = offset_from(at.ahead(-1), at.match(node::Refusal{refusals::unknown_event}));
  return found ? at.after(found).match(node::Refusal{refusals::unknown_event}) : Match();
}

}  // namespace

Match offset(Cursor at) {
  return longer(counted(at, NodeId::none), longest(at, rolling_window, after_event));
}

// 春节前三天, 国庆后的第一个工作日, 明天起三天, 3月5日的两周后, 圣诞前夕.
Match offset_from(Cursor at, Match base) {
  if (at.shape(base).is_day() && at.skip(Tag::eve)) {
    const NodeId eve = at.add(node::Shift{Amount::of(1, Unit::day), -1, base.node});
    return at.match(node::Either{eve, at.add(node::Window{Amount::of(7, Unit::day), -1, eve}),
                                 "It is the day before, or the days before."});
  }
  const bool linked = at.skip(Tag::of);
  if (at.peek().is_han() && at.peek().means(Tag::bound_after, Bound::since) &&
      !at.sees(Tag::looks_back)) {
    at.advance();
    at.skip(Tag::of);
    const auto amount = read_amount(at, true);
    at.skip(Tag::within);
    return amount ? at.match(node::Window{*amount, 1, base.node}) : Match();
  }

  const auto direction = at.peek().is_han() ? at.take(Tag::relation) : std::nullopt;
  if (!direction) {
    return at.shape(base).is_day() && (linked || at.peek().joined) ? counted(at, base.node)
                                                                   : Match();
  }
  const bool described = at.skip(Tag::of);

  const bool ordinal = at.skip(Tag::ordinal_prefix) || at.skip(Tag::final);
  Cursor nth = at;
  const int steps = std::max(read_small_number(nth, 366).value_or(1), 1);
  nth.skip(Tag::classifier);
  if (const auto weekday = ordinal || described ? read_weekday(nth) : std::nullopt) {
    return nth.match(
        node::Occurrence{weekday_of_week(at, *weekday), *direction * steps, base.node});
  }

  const auto amount = read_amount(at, true);
  if (!amount) {
    return {};
  }
  const node::Shift shift{*amount, *direction, base.node};
  if (amount->largest() <= Unit::business_day && (ordinal || amount->parts[0].count == 1)) {
    return at.match(shift);
  }
  const NodeId beside = at.add(node::Shift{Amount::of(1, Unit::day), *direction, base.node});
  const NodeId window = at.add(node::Window{*amount, *direction, beside});
  if (at.skip(Tag::within)) {
    return at.match(window);
  }
  return at.match(node::Either{at.add(shift), window,
                               "It is the day so far from the date, or all the days between."});
}

Match duration(Cursor at) {
  const bool one = at.peek().means(Tag::numeral, 1) || at.sees(Tag::several);
  const auto amount = at.sees(Tag::ordinal_prefix, -1) ? std::nullopt : read_amount(at);
  if (!amount || (at.sees(Tag::measure) && at.sees_unit(Unit::year, -1))) {
    return {};
  }
  // 有一天 is "some day".
  return at.match(node::Duration{*amount}, certain_if(!one || amount->largest() != Unit::day));
}

}  // namespace nowline::language::zh
