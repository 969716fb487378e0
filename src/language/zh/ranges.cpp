#include <algorithm>

#include "language/grammar/phrases.hpp"
#include "language/zh/chinese.hpp"

namespace nowline::language::zh {
namespace {

bool skip_connector(Cursor& at) {
  // 一直到, 起至.
  const bool led =
      (at.peek().means(Tag::numeral, 1) && at.sees(Tag::bound, 1)) || at.sees(Tag::together);
  if (!at.sees(Tag::to, led ? 1 : 0)) {
    return false;
  }
  at = at.ahead(led ? 2 : 1);
  at.skip_joined(Tag::dash);
  return true;
}

// The 五 of 周一至五, or the 5 of 3月3日-5.
Match bare_end(Cursor at, Match first) {
  const bool weekday = at.sees_unit(Unit::week, -3);
  const auto number =
      at.sees(Tag::weekday) ? at.take(Tag::weekday) : read_small_number(at, weekday ? 7 : 31);
  if (number < 1 || !at.shape(first).is_day() || !number_stands_alone(at) ||
      (!weekday && !clause_ends(at))) {
    return {};
  }
  return at.match(weekday ? weekday_of_week(at, Weekday(*number))
                          : day_of(at, *number, unstated(at, Unit::month)));
}

// 3月3日至5日, 从周一到周五, 2015年和2018年之间, 去年至今.
Match closed_range(Cursor at) {
  at.skip_if(at.peek().is_han() && at.sees(Tag::from));
  const Match first = at.read(moment);
  const bool needs_close = first && at.peek().is_han() && at.skip(Tag::conjunction);
  const bool chinese = at.peek().is_han() || at.previous().is_han();
  if (!first || (!needs_close && !skip_connector(at)) || !(chinese || at.peek().is_han())) {
    return {};
  }
  const Match last = longer(moment(at), bare_end(at, first));
  if (!last || at.tree().get<node::Vague>(first.node) != nullptr) {
    return {};
  }
  at = at.after(last);
  const bool between = at.sees(Tag::between);
  at.skip(Tag::range_close);
  if (needs_close && !between) {
    return {};
  }
  return at.match(node::Between{first.node, last.node}, std::max(first.evidence, last.evidence));
}

// 截至昨天, 最迟周五, 不早于3月.
Match bound_first(Cursor at) {
  const auto bound = at.peek().is_han() ? at.take<Bound>(Tag::bound) : std::nullopt;
  const Match base = bound ? at.read(moment) : Match();
  if (!base) {
    return {};
  }
  at.skip(Tag::range_close);
  return at.match(node::Open{*bound, base.node}, std::max(base.evidence, Evidence::likely));
}

// 今年以来, 从明天开始, 月末前, 2020年之前.
Match bound_last(Cursor at) {
  const bool from = at.peek().is_han() && at.skip(Tag::from);
  const Match base = at.read(moment);
  const Token& word = at.peek();
  auto bound = base && word.is_han() ? at.take<Bound>(Tag::bound_after) : std::nullopt;
  // 明天开始 says when a thing starts. 明天后端 and 今年前十名 have no bound in them.
  const bool one_character = word.is(Tag::relation) && !word.is(Tag::whole);
  const bool begins_a_word = at.sees(Tag::after_relation) ||
                             (is_number(at.peek()) && !at.sees(Tag::after_one, 1)) ||
                             (at.sees(Tag::unit) && !at.sees(Tag::after_day, 1));
  if (!bound || (word.is(Tag::weak) && !from) || (one_character && begins_a_word)) {
    return {};
  }

  // 周五前 is a deadline that includes its day, but 春节前 and 3月前 end before theirs.
  const auto* placed = at.tree().get<node::Within>(base.node);
  const NodeId named = placed != nullptr ? placed->pattern : base.node;
  const auto* part = at.tree().get<node::Part>(named);
  if (bound == Bound::before && part != nullptr && part->portion == Portion::end) {
    bound = Bound::by;
  } else if (bound == Bound::by && (at.shape(base).unit > Unit::business_day ||
                                    at.tree().get<node::Holiday>(named) != nullptr)) {
    bound = Bound::before;
  }
  return at.match(node::Open{*bound, base.node, word.is(Tag::looks_back)},
                  std::max(base.evidence, Evidence::likely));
}

}  // namespace

// The first number takes its unit from the second: 3-5月, 3至5日, 1995-1997年.
Match shared_unit_range(Cursor at) {
  if (const int month = at.peek().value(Tag::numeral); month > 1 && !at.sees(Tag::couple) &&
                                                       at.peek(1).means(Tag::numeral, month + 1) &&
                                                       at.sees_unit(Unit::month, 2)) {
    return at.ahead(3).match(
        node::Between{month_of_year(at, month), month_of_year(at, month + 1)});  // 三四月.
  }
  const auto digits = read_digits(at);
  const auto number = digits ? digits->value : read_small_number(at, 31).value_or(0);
  if (number == 0 || !skip_connector(at)) {
    return {};
  }
  const Match last = at.read(written_date);
  if (!last) {
    return {};
  }
  const Unit unit = at.shape(last).unit;
  NodeId first = NodeId::none;
  if (unit == Unit::year && number > 1000) {
    first = at.add(node::Year{number});
  } else if (unit == Unit::day && number <= 31) {
    first = day_of(at, number, unstated(at, Unit::month));
  } else if ((unit == Unit::month || unit == Unit::quarter) && number <= 12) {
    first = at.add(node::Numbered{unit, static_cast<int>(number), unstated(at, Unit::year)});
  }
  // 3-5月10日 has a longer end than its start can share.
  return first == NodeId::none || is_number(at.peek())
             ? Match()
             : at.match(node::Between{first, last.node}, last.evidence);
}

Match range(Cursor at) {
  return longest(at, closed_range, bound_first, bound_last);
}

}  // namespace nowline::language::zh
