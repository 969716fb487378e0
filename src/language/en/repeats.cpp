#include "language/en/english.hpp"
#include "language/grammar/phrases.hpp"
#include "language/repetition.hpp"

namespace nowline::language::en {
namespace {

// "Weekly", "Mondays", "weekends".
Repetition repetition_of(const Token& word, int period) {
  Repetition repetition{.period = period < 0 ? std::nullopt : std::optional(Unit(period)),
                        .interval = std::max(word.value(Tag::times), 1)};
  add_weekdays(repetition, word);
  return repetition;
}

// The further days of "every Monday, Wednesday and Friday", which are no dates of their own.
void read_more_days(Cursor& at, Repetition& repetition) {
  for (int days = 0; days < 12; ++days) {
    Cursor next = at;
    const bool comma = next.skip(Tag::comma);
    const bool through = next.skip(Tag::to);
    if (!through && !next.skip(Tag::conjunction) && !next.skip(Tag::slash) && !comma &&
        !next.skip(Tag::on)) {
      return;
    }
    if (next.sees(Tag::recurring) && next.sees(Tag::plural)) {
      add_weekdays(repetition, next.advance());
    } else if (const Match day = next.read(point); day && next.shape(day).cycle) {
      add_days(repetition, at.tree(), day.node, through);
    } else {
      return;
    }
    at = next;
  }
}

}  // namespace

// "Every month" and "Fridays" are points, so that "the 5th of every month at 9" is read as one.
Match every_period(Cursor at) {
  if (const Token& word = at.peek(); at.skip(Tag::recurring)) {
    const bool adjective =
        !word.is(Tag::plural) && at.peek().is_unknown() && at.peek().is_letters();
    Repetition repetition = repetition_of(word, word.value(Tag::recurring));
    read_more_days(at, repetition);
    return at.match(node::Recurrence{Unit::day, repetition}, certain_if(!adjective));
  }
  if (!at.skip(Tag::every)) {
    return {};
  }
  const int interval = at.take(Tag::other).value_or(1);

  Unit unit = Unit::day;
  Repetition repetition{.period = Unit::day};
  Cursor named = at;
  // "Every second Tuesday" is of each month, or of every other week.
  const bool is_ordinal = read_ordinal(named).has_value();
  if (const auto amount = read_amount(at)) {
    unit = amount->largest();
    repetition = every(*amount);
  } else if (const Match day = point(at);
             day && (at.shape(day).cycle || at.sees(Tag::final) || is_ordinal) &&
             (!at.sees(Tag::unit) || is_ordinal) &&
             at.tree().get<node::Refusal>(day.node) == nullptr) {
    add_days(repetition, at.tree(), day.node);
    at = at.after(day);
  } else if (named.sees(Tag::unit) && !named.sees(Tag::abbreviation)) {
    unit = Unit(named.peek().value(Tag::unit));
    repetition = is_ordinal ? Repetition() : repetition_of(named.peek(), static_cast<int>(unit));
    unit = unit == Unit::weekend ? Unit::day : unit;
    at = named.ahead(1);
  } else if (named.sees(Tag::weekday) || named.sees(Tag::day_part)) {
    const auto part = is_ordinal ? std::nullopt : named.take<DayPart>(Tag::day_part);
    repetition = part ? Repetition{.period = Unit::day, .part = *part} : Repetition();
    at = named.ahead(part ? 0 : 1);
  } else {
    return {};
  }
  repetition.interval *= interval;
  const Token* before_days = at.position();
  read_more_days(at, repetition);
  return at.match(node::Recurrence{at.position() == before_days ? unit : Unit::day, repetition});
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
