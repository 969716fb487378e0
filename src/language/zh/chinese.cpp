#include "language/zh/chinese.hpp"

#include "data/language_zh_cues.hpp"
#include "data/language_zh_lexicon.hpp"
#include "data/language_zh_toml.hpp"
#include "language/foreign.hpp"
#include "language/grammar/numeric.hpp"
#include "language/grammar/phrases.hpp"
#include "language/lexer/character.hpp"
#include "nowline/language.hpp"
#include "text/text.hpp"

namespace nowline::language::zh {
namespace {

// What can stand first, or pick something out of the period before it.
Match head(Cursor at) {
  return longest(at, written_date, shared_unit_range, numeric_point, named_day, festival,
                 lunar_date, period);
}

// 2026年|3月, 下个月的|8号, 明年|春节.
Match with_inner(Cursor at, Match outer) {
  at.skip(Tag::of);
  const bool in_digits = at.peek().digits > 0;
  Match inner = at.peek().is_letters() ? point(at) : head(at);
  if (const Match month = inner; inner && at.shape(inner).unit == Unit::month && !in_digits) {
    inner = longer(month, with_bare_day(at.after(month), month));
  }
  const auto reached = inner ? in_period_reached(at, inner.node, outer.node) : std::nullopt;
  if (!reached && (!inner || !at.tree().fits(inner.node, outer.node))) {
    return {};
  }
  // 今年3.5万 and 本周1/3 hold no date.
  const bool only_digits = in_digits && at.after(inner).previous().digits > 0;
  if (only_digits && inner.evidence == Evidence::doubtful && !at.sees(Tag::digits, -2)) {
    return {};
  }
  return at.after(inner).match(reached ? *reached : at.add(node::Within{inner.node, outer.node}));
}

// 国庆假期, 春节期间, 双11期间.
Match with_days_off(Cursor at, Match day) {
  const bool is_sale = at.sees(Tag::sale, -1) || at.previous().digits == 3;
  const bool after_festival = is_sale || at.sees(Tag::festival, -1) ||
                              (at.sees(Tag::numeral, -1) && !at.sees(Tag::unit, -2));
  if (!after_festival || !at.shape(day).is_day() || (at.sees(Tag::sale) && !is_sale) ||
      !at.skip(Tag::days_off)) {
    return {};
  }
  return at.match(
      node::Break{day.node, is_sale ? node::Break::Kind::sale : node::Break::Kind::days_off});
}

// Chinese goes from the whole to the part, so a point is a head and then each thing that narrows
// it.
Match chinese_point(Cursor at) {
  Match found = longest(at, head, needing<offset, Tag::unit, Tag::classifier, Tag::date_suffix>,
                        every_period);
  for (int steps = 0; found && steps < 8; ++steps) {
    const Cursor next = at.after(found);
    Match narrowed = found;
    for (const auto narrow : {with_inner, part_of, weekday_of, with_bare_day, with_days_off,
                              offset_from, with_weekday}) {
      narrowed = longer(narrowed, narrow(next, found));
    }
    if (narrowed.end == found.end) {
      break;
    }
    found = narrowed;
  }
  return found;
}

Match chinese_expression(Cursor at) {
  return longest(at, range, duration, recurrence, comparison);
}

// Digits, letters and terms begin Chinese only when Chinese follows: Q3的最后一天, 2026-03-23起.
bool begins(const Token& token) {
  for (const Token* next = &token; next < &token + 12; ++next) {
    if (next->is_unknown() || next->is_han()) {
      return !next->is_unknown();
    }
  }
  return false;
}

constexpr Grammar grammar{.begins = begins,
                          .point = chinese_point,
                          .expression = chinese_expression,
                          .time_piece = time_piece,
                          .owns = [](const Token& token) { return token.is_han(); },
                          .is_number = is_number,
                          .year_first = true};

const Wording& wording() {
  static const Wording sentences(data::language_zh_toml);
  return sentences;
}

}  // namespace

constexpr Language language{.tag = "zh",
                            .home_region = "CN",
                            .lexicon = data::language_zh_lexicon,
                            .cues = data::language_zh_cues,
                            .grammar = grammar,
                            .wording = wording,
                            .is_used_in = is_chinese};

}  // namespace nowline::language::zh

bool nowline::is_chinese(std::string_view text) {
  using language::Character;
  text::require_readable(text);
  std::size_t han = 0;
  std::size_t words = 0;
  Character previous;
  for (std::size_t position = 0; position < text.size(); position += previous.size) {
    const Character character = language::character_at(text, position);
    han += character.type == Character::Class::han ? 1 : 0;
    words += character.type == Character::Class::letter && previous.type != character.type ? 1 : 0;
    previous = character;
  }
  return han > 0 && han >= words && !language::is_japanese(text);
}
