#include "check/prose/reported.hpp"
#include "check/stated.hpp"
#include "text/text.hpp"

namespace nowline::check {
namespace {

using discourse::Cue;
using timeline::Deadline;

// The day of the event may count as the first, unless the limit is to the hour.
bool is_due(const Reported& told, const Deadline& deadline) {
  const Date due = deadline.due.days.value().end.value();
  const bool is_to_hour =
      deadline.limit.amount.smallest() < language::Unit::day && deadline.due.clock;
  return told.weekday ? told.is_on(due)
                      : std::ranges::any_of(told.days, [&](const DateRange& days) {
                          return days.end == due || (!is_to_hour && days.end == due - 1);
                        });
}

// "Until April 5", "the last day is April 5".
bool gives_last_day(const Answer& answer, const Reported& told) {
  const discourse::Prose::Time& time = answer.time_of(*told.mention);
  return (answer.prose.clause_of(told.word).has_any(
              {Cue::until, Cue::onward, Cue::gone, Cue::denies}) ||
          time.opening.has(Cue::until) || time.phrase.as<language::node::Open>() != nullptr) &&
         !told.weekday && !told.days.empty() && told.days.front().end &&
         std::ranges::any_of(told.mention->text, text::is_digit) &&
         !answer.evidence.supplied().days.contains(*told.days.front().end);
}

}  // namespace

void check_limits(Answer& answer, const std::vector<Reported>& reported, const Binding& binding) {
  timeline::Words topic = timeline::words_of(answer.plain);
  topic.insert(binding.words.begin(), binding.words.end());
  const Timeline& known = answer.evidence.timeline();
  const std::vector<Deadline> all =
      deadlines_of(known.limits, known.records, topic, answer.now, answer.evidence.policy);
  if (all.empty()) {
    return;
  }
  const auto add = [&](std::size_t word, const DateRange& found) {
    // "It closed on April 1" denies, and asserts its date all the same.
    if ((answer.asserts(word) || answer.beside(word, -2).is(Cue::denies)) &&
        timeline::shared(all.front().limit.topic, words_around(answer, word)) > 0) {
      answer.add(FindingCode::wrong_deadline, answer.prose.word(word).bytes,
                 {.found = found,
                  .expected = all.front().due.days,
                  .because = {Ground::Source::instructions, all.front().limit.words,
                              spelled(all.front().event, answer.now.zone())}});
    }
  };

  const bool has_right_day = std::ranges::any_of(reported, [&all](const Reported& told) {
    return std::ranges::any_of(all, [&told](const Deadline& one) { return is_due(told, one); });
  });
  for (const Reported& told : reported) {
    if (!has_right_day && gives_last_day(answer, told)) {
      add(told.word, told.days.front());
    }
  }

  // An answer that says both is of two things.
  const bool says_inside = answer.prose.cues.has(Cue::still);
  const Date today = answer.now.today();
  const auto contradicts = [&](const Deadline& one) {
    const Date due = one.due.days.value().end.value();
    return !one.limit.has_exceptions && (says_inside ? today > due : today < due - 1);
  };
  if (says_inside != answer.prose.cues.has(Cue::gone) && std::ranges::all_of(all, contradicts)) {
    const auto verdict = std::ranges::find_if(
        answer.prose.words, [](const auto& word) { return word.is_any({Cue::still, Cue::gone}); });
    add(static_cast<std::size_t>(verdict - answer.prose.words.begin()), {today, today});
  }
}

}  // namespace nowline::check
