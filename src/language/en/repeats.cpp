#include "language/en/english.hpp"
#include "language/grammar/phrases.hpp"

namespace nowline::language::en {
namespace {

// The further days of "every Monday, Wednesday and Friday", which are no dates of their own.
void skip_more_days(Cursor& at) {
  for (int days = 0; days < 12; ++days) {
    Cursor next = at;
    const bool comma = next.skip(Tag::comma);
    if (!next.skip(Tag::conjunction) && !next.skip(Tag::to) && !next.skip(Tag::slash) && !comma &&
        !next.skip(Tag::on)) {
      return;
    }
    const Match day = next.skip_if(next.sees(Tag::recurring) && next.sees(Tag::plural))
                          ? Match()
                          : next.read(point);
    if (day ? !next.shape(day).cycle : !next.sees(Tag::recurring, -1)) {
      return;
    }
    at = next;
  }
}

}  // namespace

// "Every month" and "Fridays" are points, so that "the 5th of every month at 9" is read as one.
Match every_period(Cursor at) {
  if (at.skip(Tag::recurring)) {
    const bool adjective =
        !at.sees(Tag::plural, -1) && at.peek().is_unknown() && at.peek().is_letters();
    skip_more_days(at);
    return at.match(node::Recurrence{}, certain_if(!adjective));
  }
  if (!at.skip(Tag::every)) {
    return {};
  }
  at.skip(Tag::other);

  Unit unit = Unit::day;
  Cursor named = at;
  read_ordinal(named);
  if (const auto amount = read_amount(at)) {
    unit = amount->largest();
  } else if (const Match day = point(at);
             day && (at.shape(day).cycle || at.sees(Tag::final)) && !at.sees(Tag::unit)) {
    at = at.after(day);
  } else if (named.sees(Tag::unit) && !named.sees(Tag::abbreviation)) {
    unit = Unit(named.advance().value(Tag::unit));
    at = named;
  } else if (named.skip(Tag::weekday) || named.skip(Tag::day_part)) {
    at = named;
  } else {
    return {};
  }
  const Token* before_days = at.position();
  skip_more_days(at);
  return at.match(node::Recurrence{at.position() == before_days ? unit : Unit::day});
}

// "Twice a week", "3 days a month".
Match recurrence(Cursor at) {
  if (!read_amount(at)) {
    read_cardinal(at);
    if (!at.skip(Tag::frequency)) {
      return {};
    }
  }
  const bool each = at.skip(Tag::article) || at.skip(Tag::every);
  return each && !at.sees(Tag::abbreviation) && at.skip(Tag::unit) && !at.sees(Tag::offset)
             ? at.match(node::Recurrence{})
             : Match();
}

// "Year on year", "the same period last year", "the previous period".
Match comparison(Cursor at) {
  if (const Token& word = at.peek(); at.skip(Tag::comparison)) {
    const int unit = word.value(Tag::comparison);
    const bool after_percentage = at.sees(Tag::measure, -2);
    return at.match(node::Compared{unit < 0 ? std::nullopt : std::optional(Unit(unit))},
                    certain_if(!word.is(Tag::weak) || after_percentage));
  }

  at.skip(Tag::the);
  if (at.peek().means(Tag::shift, -1) && at.sees(Tag::period, 1)) {
    return at.ahead(2).match(node::Compared{});
  }
  if (!at.skip(Tag::same) || !(at.skip(Tag::period) || at.skip(Tag::unit))) {
    return {};
  }
  at.skip_if(at.sees(Tag::of) || at.sees(Tag::in));
  if (at.sees(Tag::article) && at.sees(Tag::unit, 1) && at.peek(2).means(Tag::offset, -1)) {
    return at.ahead(3).match(node::Compared{Unit(at.peek(1).value(Tag::unit))});
  }
  const Match other = at.read(point);
  if (!other) {
    return {};
  }
  const auto* assumed = at.tree().get<node::Assumed>(other.node);
  const auto compared = same_period_in(at, assumed != nullptr ? assumed->base : other.node);
  return compared ? at.match(*compared) : Match();
}

}  // namespace nowline::language::en
