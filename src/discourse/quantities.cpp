#include "discourse/quantities.hpp"

#include <cmath>

#include "discourse/form.hpp"
#include "language/language.hpp"
#include "text/text.hpp"

namespace nowline::discourse {
namespace {

namespace node = language::node;
using Word = Prose::Word;

std::optional<Quantity> quantity_of(const language::Phrase& phrase) {
  const auto* length = phrase.tree->get<node::Duration>(core_of(phrase));
  const auto* shift = phrase.tree->get<node::Shift>(core_of(phrase));
  if (length == nullptr && shift == nullptr) {
    return std::nullopt;
  }
  const language::Amount& amount = length != nullptr ? length->amount : shift->amount;
  const double count = amount.parts.front().count;
  constexpr double most = 1e6;
  if (amount.inexact || amount.up_to != 0 || count > most) {
    return std::nullopt;
  }
  const auto* day = shift != nullptr && shift->base != language::NodeId::none
                        ? phrase.tree->get<node::Relative>(shift->base)
                        : nullptr;
  const bool is_from_now =
      shift != nullptr &&
      (shift->base == language::NodeId::none ||
       phrase.tree->get<node::Now>(shift->base) != nullptr ||
       (day != nullptr && day->offset == 0 && day->unit == calendar::Unit::day));
  if (shift != nullptr && !is_from_now) {
    return std::nullopt;
  }
  return Quantity{.count = static_cast<int>(count),
                  .unit = amount.largest(),
                  .direction = is_from_now ? shift->direction : 0,
                  .is_rough = amount.size > 1 || count != std::floor(count)};
}

std::optional<Quantity> quantity_spelled(std::string_view text) {
  static const Policy usual;
  const auto phrase = language::phrase_of(text, usual);
  return phrase ? quantity_of(*phrase) : std::nullopt;
}

// What the grammar leaves alone, since it names no time: "130 days until", "36 years old".
std::optional<Quantity> read_words(const Prose& prose, std::size_t index) {
  const Word& own = prose.word(index);
  const bool is_continued = own.joined && prose.word(index - 1).is_mark(U".,-–~/:") &&
                            prose.word(index - 2).kind == Word::Kind::number;
  std::size_t end = index + 1;
  while (own.kind == Word::Kind::number && prose.word(end).mark == ',' &&
         prose.word(end + 1).joined &&
         prose.word(end + 1).bytes.end - prose.word(end + 1).bytes.begin == 3) {
    end += 2;
  }
  // 九十岁 and "sixty-three years old" have a number of several words.
  for (std::size_t next = index + 2; own.is_content() && next < index + 7; ++next) {
    if (prose.word(next).is(Cue::age)) {
      const bool is_han = own.kind == Word::Kind::han;
      end = is_han ? next : std::max(end, next - (prose.word(next - 1).mark == '-' ? 3 : 1));
      break;
    }
  }
  std::string number(prose.text_of({own.bytes.begin, prose.word(end - 1).bytes.end}));
  std::erase(number, ',');
  end += prose.word(end).mark == '-' ? 1 : 0;
  const Word& unit = prose.word(end);
  const bool is_counted =
      unit.is(Cue::nights) || (unit.is(Cue::age) && unit.kind == Word::Kind::han);
  const bool may_be_spelled =
      is_counted || prose.word(end + (prose.word(end + 1).mark == '-' ? 2 : 1)).is(Cue::age);
  if (is_continued || !unit.is_spelled() ||
      (own.kind != Word::Kind::number && !(may_be_spelled && own.is_spelled()))) {
    return std::nullopt;
  }
  // The grammar knows the numbers of each language.
  const std::string_view name =
      prose.text_of(unit.bytes).substr(0, prose.text_of(unit.bytes).find(' '));
  std::optional<Quantity> found =
      quantity_spelled(is_counted ? Language::of({}, name).wording().say("count_days", number)
                                  : number + ' ' + std::string(name));
  if (found) {
    found->first = index;
    found->end = end + 1;
    found->direction = unit.is(Cue::counts) ? (unit.is(Cue::since) ? -1 : 1) : 0;
    found->is_nights = unit.is(Cue::nights);
    found->is_age = unit.is(Cue::age);
    found->unit = found->is_age ? calendar::Unit::year : found->unit;
  }
  return found;
}

}  // namespace

std::vector<Quantity> quantities_in(const Prose& prose) {
  std::vector<Quantity> all;
  auto time = prose.times.begin();
  for (std::size_t index = 0; index < prose.words.size(); ++index) {
    std::optional<Quantity> found;
    if (time != prose.times.end() && time->word == index) {
      found = quantity_of(time->phrase);
      if (found) {
        found->first = index;
        found->end = index + 1;
        found->is_rough = found->is_rough || time->inner.has(Cue::roughly);
      }
      ++time;
    } else if (prose.word(index).kind == Word::Kind::number ||
               prose.cues.has_any({Cue::age, Cue::nights})) {
      found = read_words(prose, index);
    }
    if (!found) {
      continue;
    }
    const Word& before = prose.word(index - 1);
    const Word& after = prose.word(found->end + (prose.word(found->end).mark == '-' ? 1 : 0));
    found->bytes = {prose.word(index).bytes.begin, prose.word(found->end - 1).bytes.end};
    // The grammar may take the 周 of 周岁 for a week.
    if (after.is_spelled() &&
        spelling_at(prose.text(), after.bytes.begin, prose.language()).cues.has(Cue::age) &&
        (found->unit == calendar::Unit::year || after.kind == Word::Kind::han)) {
      found->is_age = true;
      found->unit = calendar::Unit::year;
      found->bytes.end = after.bytes.end;
    }
    found->is_rough = found->is_rough || before.is(Cue::roughly) || before.mark == '~' ||
                      (prose.word(index - 2).is(Cue::roughly) && before.kind == Word::Kind::han) ||
                      (after.is(Cue::roughly) && after.kind == Word::Kind::han);
    all.push_back(*found);
    index = time == prose.times.end() || time->word >= found->end ? found->end - 1 : index;
  }
  return all;
}

}  // namespace nowline::discourse
