#include "check/prose/reported.hpp"

#include "discourse/clocks.hpp"

namespace nowline::check {

std::vector<Reported> reported_in(const Answer& answer) {
  using discourse::Form;
  const Policy& policy = answer.evidence.policy;
  std::vector<Reported> all;
  for (const Mention& mention : answer.mentions) {
    const language::Phrase& phrase = answer.time_of(mention).phrase;
    const language::Evaluation alone =
        language::evaluate(*phrase.tree, phrase.root, answer.now, policy);
    const Form form = discourse::form_of(phrase, alone);
    const language::TimeOfDay* time = discourse::time_of(phrase);
    Reported told{&mention, answer.word_of(mention)};
    told.clocks = time != nullptr && time->clock && !discourse::names_zone(time)
                      ? discourse::clocks_of(phrase, policy)
                      : std::vector<ClockSpan>();
    if (discourse::names_zone(time) && mention.reading && mention.kind == Kind::instant) {
      const int clock =
          Value::of(mention.reading->instants.from.value(), answer.now.zone()).clock.value();
      told.clocks = {{clock, clock}};
    }
    if (const std::vector<DateRange> days = answer.readings_of(mention);
        !days.empty() && form != Form::clock && form != Form::present && form != Form::vague) {
      told.days = days;
      told.weekday = form == Form::weekday && days.front().is_one_day()
                         ? std::optional(days.front().start.value().weekday())
                         : std::nullopt;
    }
    all.push_back(std::move(told));
  }
  return all;
}

timeline::Words words_around(const Answer& answer, std::size_t word) {
  return timeline::words_of(
      answer.prose.text_of(answer.prose.bytes_of(answer.prose.sentence_of(word))));
}

}  // namespace nowline::check
