#include <algorithm>

#include "discourse/blocks.hpp"
#include "discourse/form.hpp"

namespace nowline::discourse {
namespace {

using Run = Prose::Run;
using Word = Prose::Word;

// "[2026-06-08 09:12] Dana: …", "- (saved June 8) …", "… (noted 2026-06-08)", "> …".
void mark_dated_line(Blocks& blocks, const Run& line) {
  const Prose& prose = blocks.prose;
  if (line.empty() || blocks.frames[line.first].frame == Frame::inert) {
    return;
  }
  const bool is_cited = prose.word(line.first).mark == '>';
  if (is_cited && blocks.frames[line.first].frame == Frame::live) {
    blocks.paint(line.first, line.end, Frame::quoted, std::nullopt);
  }
  const auto times = prose.times_in(line);
  if (times.size() < 2) {
    return;
  }
  const auto is_label = [&](std::size_t word) {
    const Run lead = prose.run(line.first, word);
    const Word& next = prose.word(word + 1);
    const auto spelled = std::ranges::count_if(prose.words_of(lead), &Word::is_spelled);
    const bool is_timed = time_of(times.front().phrase) != nullptr && spelled <= 1 &&
                          !lead.has(Cue::locating) && next.mark != ',';
    return spelled <= (lead.has_any({Cue::said, Cue::text}) ? 4 : 2) &&
           !lead.has_any({Cue::plans, Cue::wish, Cue::moves}) &&
           !blocks.closing_mark(word + 2, line.end) &&
           (next.is_mark(U"]):|】") || (next.mark == '-' && !next.joined) || is_timed);
  };
  const std::size_t last = times.back().word;
  const Run end = prose.run(std::max(line.first, last - std::min<std::size_t>(last, 3)), line.end);
  const bool is_signed = line.end - last <= 3 && prose.word(last + 1).is_mark(U"])】") &&
                         end.has_any({Cue::said, Cue::participle, Cue::clock});
  const std::size_t first = times.front().word;
  const auto date = is_signed
                        ? blocks.date_in(end, true)
                        : (is_label(first) ? blocks.date_in(prose.run(line.first, first + 1), true)
                                           : std::nullopt);
  if (date) {
    blocks.paint(line.first, line.end, Frame::quoted, date);
  }
}

void mark_quotations_in(Blocks& blocks, const Run& line) {
  const Prose& prose = blocks.prose;
  constexpr std::size_t longest_lead = 40;
  std::size_t from = line.first;
  for (std::size_t index = line.first; index < line.end; ++index) {
    const auto close = prose.word(index).mark != 0 && blocks.frames[index].frame == Frame::live
                           ? blocks.closing_mark(index, line.end)
                           : std::nullopt;
    if (!close) {
      continue;
    }
    const Run lead = prose.run(
        std::max({from, prose.sentence_of(index).first, index - std::min(index, longest_lead)}),
        index);
    const bool is_dictated = lead.has(Cue::text) && lead.has(Cue::indefinite) &&
                             prose.clause_of(lead.first).mood == Mood::order;
    const bool is_reported = (lead.has_any({Cue::said, Cue::text}) && !is_dictated) ||
                             prose.around(index, 6, 0).has(Cue::past);
    // The title of something to schedule, or a time that is itself asked about.
    const bool is_own =
        !is_reported && (lead.has(Cue::plans) || is_dictated ||
                         (*close == index + 2 &&
                          prose.sentence_of(index).has_any({Cue::when, Cue::shows, Cue::amount})));
    if (!is_own) {
      // "On June 8, she wrote: …".
      constexpr std::size_t same_breath = 12;
      blocks.paint(index, *close, Frame::quoted,
                   is_reported
                       ? blocks.date_in(prose.run(
                             std::max(lead.first, index - std::min(index, same_breath)), index))
                       : std::nullopt);
    }
    from = index = *close;
  }
}

}  // namespace

void mark_quotations(Blocks& blocks) {
  for (const Run& line : blocks.prose.lines) {
    mark_dated_line(blocks, line);
    mark_quotations_in(blocks, line);
  }
}

}  // namespace nowline::discourse
