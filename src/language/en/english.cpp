#include "language/en/english.hpp"

#include "data/language_en_cues.hpp"
#include "data/language_en_lexicon.hpp"
#include "data/language_en_toml.hpp"
#include "language/grammar/numeric.hpp"
#include "language/grammar/phrases.hpp"

namespace nowline::language::en {
namespace {

Match simple_point(Cursor at) {
  return longest(
      at,
      opened_by<numeric_point, Tag::digits, Tag::the, Tag::year_prefix, Tag::numbered,
                Tag::letter_t, Tag::term>,
      opened_by<named_day, Tag::day_offset, Tag::now, Tag::vague, Tag::weekday, Tag::shift,
                Tag::rolling, Tag::festival, Tag::moon_sighted, Tag::same_time>,
      written_date,
      needing<period, Tag::unit, Tag::weekday, Tag::shift, Tag::rolling, Tag::portion, Tag::half,
              Tag::edge_of, Tag::to_date, Tag::season>,
      needing<offset, Tag::unit, Tag::weekday, Tag::day_part, Tag::on_days>,
      opened_by<every_period, Tag::every, Tag::recurring>);
}

// A date and the period that it left unstated: "March 5, 2026", "Friday next week", "Q3 of FY26".
Match with_container(Cursor at, Match inner) {
  const auto cycle = at.shape(inner).cycle;
  if (!cycle) {
    return inner;
  }
  const bool separator = at.peek().joined && at.peek(1).joined &&
                         (at.sees(Tag::dash) || at.sees(Tag::slash) || at.sees(Tag::dot));
  const bool comma = cycle == Unit::year && at.skip(Tag::comma);
  const bool of = at.skip(Tag::of) || at.skip_if(separator) || (!comma && at.skip(Tag::in));

  // "March in 2 years", "June three years ago".
  if (const Match count = point(at.ahead(at.sees(Tag::in, -1) ? -1 : 0))) {
    if (const auto placed = in_period_reached(at, inner.node, count.node)) {
      return at.after(count).match(*placed);
    }
  }

  Cursor end = at;
  const bool own = of && at.sees(Tag::the) && at.sees_unit(*cycle, 1) && !at.sees(Tag::of, 2) &&
                   !at.sees(Tag::relation, 2);
  Match outer = end.read(point);
  if (own && (!outer || outer.end <= at.position() + 2)) {
    end = at.ahead(2);
    outer = end.match(current(at, *cycle));
  }
  if (!outer || !at.tree().fits(inner.node, outer.node) || end.sees(Tag::possessive)) {
    return inner;
  }
  const auto* year = at.tree().get<node::Year>(outer.node);
  const bool unlikely_year = year != nullptr && !year->two_digit &&
                             (year->number < 1500 || year->number > 2200) && !comma &&
                             !at.shape(inner).is_day();
  const Evidence evidence = unlikely_year ? Evidence::doubtful : Evidence::certain;
  return unlikely_year && !clause_ends(end)
             ? inner
             : end.match(node::Within{inner.node, outer.node}, evidence);
}

// A period and then a date in it: "2026 Q1", "next week on Friday", "last year's Christmas".
Match with_inner(Cursor at, Match outer) {
  const Shape shape = at.shape(outer);
  if ((shape.unit < Unit::week && at.tree().get<node::Shift>(outer.node) == nullptr) ||
      shape.unit == Unit::ten_days) {
    return outer;
  }
  const bool separated = at.skip_if(at.peek().joined && at.peek(1).joined &&
                                    (at.sees(Tag::dash) || at.sees(Tag::slash)));
  const bool linked = separated || at.skip(Tag::possessive) || at.skip(Tag::on) || at.skip(Tag::in);
  at.skip_if(!linked && shape.unit == Unit::year && at.sees(Tag::comma) && at.sees(Tag::month, 1));
  const Token& first = at.peek();
  const Match inner = first.is_han() ? Match() : at.read(point);
  if (const auto placed =
          inner && linked ? in_period_reached(at, inner.node, outer.node) : std::nullopt) {
    return at.match(*placed);  // "Two years ago in June".
  }
  if (!inner || !at.tree().fits(inner.node, outer.node)) {
    return outer;
  }
  const bool unsure = inner.evidence == Evidence::doubtful && !first.joined && !first.capital &&
                      !first.is(Tag::numbered) && !clause_ends(at);
  return unsure ? outer : at.match(node::Within{inner.node, outer.node});
}

// "Easter weekend", "Christmas week".
Match with_break(Cursor at, Match day) {
  if (at.sees(Tag::festival, -1) && at.sees_unit(Unit::week) && !at.sees(Tag::plural)) {
    return at.ahead(1).match(node::Relative{Unit::week, 0, day.node});
  }
  const bool weekend = at.sees_unit(Unit::weekend) && !at.sees(Tag::plural);
  if (!at.shape(day).is_day() || !at.shape(day).picked || at.shape(day).cycle == Unit::week ||
      !weekend) {
    return day;
  }
  return at.ahead(1).match(node::Break{day.node, node::Break::Kind::long_weekend});
}

Match english_point(Cursor at) {
  Match found = simple_point(at);
  if (!found) {
    return found;
  }
  for (const auto extend : {with_container, with_inner, with_break, with_weekday, with_container}) {
    found = extend(at.after(found), found);
  }
  return found;
}

Match english_expression(Cursor at) {
  return longest(at, range, needing<duration, Tag::unit>,
                 needing<recurrence, Tag::article, Tag::every>,
                 needing<comparison, Tag::comparison, Tag::period, Tag::same>);
}

bool begins(const Token& token) {
  return !token.is_han() || token.is(Tag::term);
}

constexpr Grammar grammar{begins, english_point, english_expression, time_piece};

const Wording& wording() {
  static const Wording sentences(data::language_en_toml);
  return sentences;
}

}  // namespace

constexpr Language language{.tag = "en",
                            .lexicon = data::language_en_lexicon,
                            .cues = data::language_en_cues,
                            .grammar = grammar,
                            .wording = wording};

}  // namespace nowline::language::en
