#include "discourse/blocks.hpp"

#include <algorithm>

#include "discourse/form.hpp"

namespace nowline::discourse {

std::optional<Blocks::Date> Blocks::date_in(const Prose::Run& run, bool named) const {
  using namespace language;
  const auto times = prose.times_in(run);
  for (const Prose::Time& time : times.first(std::min<std::size_t>(times.size(), 3))) {
    const Phrase& phrase = time.phrase;
    const Evaluation alone = evaluate(*phrase.tree, phrase.root, said, policy);
    const Form form = form_of(phrase, alone);
    const bool is_named =
        form == Form::calendar || form == Form::computed || form == Form::yearless_date;
    if (phrase.is_doubted ||
        (!is_named && (named || (form != Form::deictic && form != Form::weekday)))) {
      continue;
    }
    // A heading that may be ahead is an agenda's.
    const Bearing bearing{named && !run.has_any({Cue::said, Cue::text}) ? Prefer::none
                                                                        : Prefer::past};
    const auto day = evaluate(*phrase.tree, core_of(phrase), said, policy, bearing).extent;
    const auto whole = evaluate(*phrase.tree, phrase.root, said, policy, bearing).extent;
    if (!day || day->days.length() != 1 || day->days.first > said.today()) {
      continue;
    }
    // The writer's "tomorrow" goes by the writer's own calendar.
    const bool has_clock = whole && whole->is_instant && whole->days == day->days;
    const Instant noon = said.zone().lookup(day->days.first, std::chrono::hours(12)).earlier;
    return Date{{has_clock ? whole->from.value_or(noon) : noon, has_clock}, time.word};
  }
  return std::nullopt;
}

std::optional<std::size_t> Blocks::closing_mark(std::size_t index, std::size_t end) const {
  static constexpr std::u32string_view opening = U"\"“「『'‘";
  static constexpr std::u32string_view closing = U"\"”」』''";
  const Prose::Word& own = prose.word(index);
  const std::size_t kind = opening.find(own.mark);
  const Prose::Word& before = prose.word(index - 1);
  if (kind == std::u32string_view::npos ||
      (own.joined &&
       (before.kind == Prose::Word::Kind::letters || before.kind == Prose::Word::Kind::number ||
        (before.kind == Prose::Word::Kind::time && kind >= 4)))) {
    return std::nullopt;
  }
  constexpr std::size_t longest = 300;
  for (std::size_t next = index + 2; next < std::min(end, index + longest); ++next) {
    const Prose::Word& after = prose.word(next + 1);
    const bool is_apostrophe =
        kind >= 4 && after.joined && after.kind == Prose::Word::Kind::letters;
    if (prose.word(next).mark == closing[kind] && !is_apostrophe) {
      return next;
    }
  }
  return std::nullopt;
}

void Blocks::paint(std::size_t first, std::size_t end, Frame frame,
                   const std::optional<Date>& date) {
  std::fill(frames.begin() + static_cast<std::ptrdiff_t>(first),
            frames.begin() + static_cast<std::ptrdiff_t>(end),
            Framing{frame, date ? std::optional(date->dateline) : std::nullopt, ++count});
  if (date) {
    frames[date->word].is_dateline = true;
  }
}

}  // namespace nowline::discourse
