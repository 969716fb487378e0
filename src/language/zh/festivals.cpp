#include "language/grammar/phrases.hpp"
#include "language/zh/chinese.hpp"

namespace nowline::language::zh {
namespace {

// 五一, 六一 and 十一 are festivals only where they cannot be numbers.
Match festival_by_number(Cursor at) {
  const Token& first = at.peek();
  const bool cued = at.sees_unit(Unit::year, -1) || at.sees(Tag::days_off, 2);
  std::string_view name;
  if (first.means(Tag::numeral, 5)) {
    name = "workers_day";
  } else if (first.means(Tag::numeral, 6)) {
    name = "childrens_day";
  } else if (first.means(Tag::multiplier, 10)) {
    name = "china_national_day";
  }
  if (name.empty() || !at.peek(1).means(Tag::numeral, 1) || is_number(at.peek(2)) ||
      !number_stands_alone(at.ahead(2)) || at.sees(Tag::date_suffix, 2)) {
    return {};
  }
  const auto festival = calendar::festival_named(name);
  return at.ahead(2).match(
      node::Holiday{festival.value_or(calendar::Festival()), unstated(at, Unit::year)},
      likely_if(cued || first.is(Tag::numeral)));
}

// 初五, 十五, 廿三.
std::optional<int> read_lunar_day(Cursor& at) {
  Cursor next = at;
  const bool first_ten = next.skip(Tag::lunar_day);
  const auto day = read_small_number(next, first_ten ? 10 : 31);
  next.skip(Tag::date_suffix);
  if (!day || *day == 0 || (!first_ten && !number_stands_alone(next))) {
    return std::nullopt;
  }
  at = next;
  return day;
}

}  // namespace

Match festival(Cursor at) {
  if (at.skip(Tag::moon_sighted)) {
    return at.match(node::Refusal{refusals::other_calendar});
  }
  if (at.peek().number == 618 && (at.sees(Tag::days_off, 1) || at.sees_unit(Unit::year, -1)) &&
      number_stands_alone(at.ahead(1))) {
    const auto sale = calendar::festival_named("mid_year_sale").value_or(calendar::Festival());
    return at.ahead(1).match(node::Holiday{sale, unstated(at, Unit::year)});
  }
  const bool weak = at.sees(Tag::weak);
  at.skip_if(at.sees(Tag::lunar) && at.sees(Tag::festival, 1));
  const auto named = at.take<calendar::Festival>(Tag::festival);
  if (!named) {
    return festival_by_number(at);
  }
  const bool is_term = at.skip(Tag::solar_term);
  return at.match(node::Holiday{*named, unstated(at, Unit::year)}, certain_if(!weak || is_term));
}

// 农历八月十五, 正月初一, 闰六月, 五月初五, 农历2026年三月.
Match lunar_date(Cursor at) {
  bool lunar = at.skip(Tag::lunar);
  NodeId year = unstated(at, Unit::year);
  if (const Match stated = lunar ? written_date(at) : Match();
      stated && at.shape(stated).unit == Unit::year) {
    year = stated.node;
    at = at.after(stated);
  }

  const bool leap = at.skip(Tag::leap);
  const bool named = at.sees(Tag::lunar_month);
  const bool needs_day = named && at.sees(Tag::weak);
  auto month = at.take(Tag::lunar_month);
  if (!named) {
    month = read_small_number(at, 12);
    if (!month || !at.skip_unit(Unit::month)) {
      return {};
    }
  }
  // 三月初 is early March, but 三月初三 is lunar.
  const bool lunar_day = at.sees(Tag::lunar_day) || at.sees(Tag::tens);
  const bool in_words = at.peek(-2).digits == 0 && at.peek(1).digits == 0;
  const auto day = read_lunar_day(at);
  lunar =
      lunar || leap || named ||
      (lunar_day && day && in_words && !at.sees(Tag::date_suffix, -1) && number_stands_alone(at));
  if (!lunar || (needs_day && !day)) {
    return {};
  }
  return at.match(node::Lunar{*month, day.value_or(0), leap, year});
}

}  // namespace nowline::language::zh
