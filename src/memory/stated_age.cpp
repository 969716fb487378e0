#include "memory/stated_age.hpp"

#include <algorithm>

#include "discourse/quantities.hpp"
#include "text/text.hpp"

namespace nowline::memory {
namespace {

using discourse::Cue;
using discourse::Prose;

// "At 12 years old", "when she was 5", "will be 40", 5岁时.
bool is_of_other_time(const Prose& prose, std::size_t first, std::size_t end) {
  const Prose::Word& before = prose.word(first - 1);
  const Prose::Word& after = prose.word(end + (prose.word(end).is(Cue::age) ? 1 : 0));
  const bool is_han = after.kind == Prose::Word::Kind::han;
  const auto times = prose.times_in({first, first + 1});
  // An age that is wished for, required, compared or died at is nobody's age now.
  const Prose::Clause& clause = prose.clauses[prose.word(first).clause];
  const Prose::Run lead = prose.run(prose.sentences[clause.sentence].first, first);
  const bool is_unreal =
      lead.has_any({Cue::against, Cue::condition, Cue::embeds}) || clause.has(Cue::against) ||
      (clause.tense == discourse::Tense::past && !clause.has(Cue::age) && !is_han) ||
      (is_han && !after.is_any({Cue::past, Cue::attributive, Cue::roughly}) &&
       !prose.run(clause.first, first).has(Cue::copula) && !after.is(Cue::person));
  return is_unreal || (!times.empty() && times.front().opening.has(Cue::locating)) ||
         before.is_any({Cue::as_of, Cue::locating, Cue::toward, Cue::source, Cue::since}) ||
         (before.is(Cue::copula) && before.is(Cue::past)) ||
         (before.is(Cue::copula) && prose.word(first - 2).is(Cue::will)) ||
         (is_han && after.is_any({Cue::as_of, Cue::begins, Cue::refers, Cue::birth}));
}

// A "12-year-old Scotch" stays that.
bool is_of_thing(const Prose& prose, std::size_t end) {
  const Prose::Word& noun = prose.word(end + 2);
  return prose.word(end).mark == '-' && noun.is_content() && noun.capital &&
         !prose.cues.has_any({Cue::copula, Cue::perfect});
}

// A bare number that ends its clause: "I'm 34", "Her son is 5 and…", "aged 70", "just turned 30".
std::optional<int> bare_age(const Prose& prose, std::size_t index) {
  constexpr int oldest = 120;
  const Prose::Word& before = prose.word(index - (prose.word(index - 1).mark == ':' ? 2 : 1));
  const Prose::Word& after = prose.word(index + 1);
  const bool ends_clause = index + 1 == prose.words.size() || after.is(Cue::joins) ||
                           after.kind == Prose::Word::Kind::time ||
                           (after.is_mark(U".,;!)") &&
                            (!prose.word(index + 2).joined || index + 2 == prose.words.size()));
  const Prose::Word& subject = prose.word(index - 2);
  const bool is_of_person = (before.is(Cue::subject) && before.is(Cue::present)) ||
                            (before.is(Cue::copula) && !before.is(Cue::past) &&
                             (index == 1 || subject.is_any({Cue::subject, Cue::person, Cue::age}) ||
                              (subject.capital && index > 2))) ||
                            (before.is(Cue::age) && !before.is(Cue::inflected) &&
                             !prose.word(index - 2).is(Cue::locating));
  const auto number = text::integer(prose.text_of(prose.word(index).bytes));
  return ends_clause && is_of_person && number && *number > 0 && *number <= oldest
             ? std::optional(static_cast<int>(*number))
             : std::nullopt;
}

}  // namespace

std::vector<StatedAge> ages_in(const Prose& prose) {
  using calendar::Unit;
  std::vector<StatedAge> ages;
  for (const discourse::Quantity& one : discourse::quantities_in(prose)) {
    const Prose::Word& after = prose.word(one.end + (prose.word(one.end).mark == '-' ? 1 : 0));
    const bool is_in_months = one.unit == Unit::month && after.is(Cue::age);
    if ((one.is_age || is_in_months) && !is_of_other_time(prose, one.first, one.end) &&
        !is_of_thing(prose, one.end)) {
      ages.push_back({{one.bytes.begin, is_in_months ? after.bytes.end : one.bytes.end},
                      one.count * (is_in_months ? 1 : 12),
                      !is_in_months});
    }
  }
  for (std::size_t index = 0; index < prose.words.size(); ++index) {
    if (const auto years = prose.words[index].kind == Prose::Word::Kind::number
                               ? bare_age(prose, index)
                               : std::nullopt) {
      ages.push_back({prose.words[index].bytes, 12 * *years});
    }
  }
  std::ranges::sort(ages, {}, [](const StatedAge& one) { return one.bytes.begin; });
  return ages;
}

}  // namespace nowline::memory
