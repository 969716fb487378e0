#include "retrieval/question.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "retrieval/terms.hpp"
#include "text/text.hpp"

namespace nowline::retrieval {
namespace {

// Whatever the words for "news" are, the window says what is wanted.
std::string without_any_news(std::string words) {
  words = text::lower(words);
  for (const std::string_view word : word_lists().of("any_news")) {
    for (auto at = words.find(word); at != std::string::npos; at = words.find(word, at + 1)) {
      const std::size_t begin = at - std::min<std::size_t>(at, 1);
      if (text::holds(std::string_view(words).substr(begin, at + word.size() + 1 - begin), word)) {
        words.replace(at, word.size(), word.size(), ' ');
      }
    }
  }
  return words;
}

bool is_said_as_of(std::string_view text, const Mention& mention) {
  const auto follows = [&](std::string_view word) {
    return text.substr(mention.bytes.end).starts_with(word) &&
           !text.substr(mention.bytes.end).starts_with("时间");
  };
  const auto begins = [&](std::string_view word) { return mention.text.starts_with(word); };
  return !word_lists().before(text, mention.bytes.begin, "as_of_before").empty() ||
         std::ranges::any_of(word_lists().of("as_of_before"), begins) ||
         std::ranges::any_of(word_lists().of("as_of_after"), follows);
}

}  // namespace

Question read_question(std::string_view text, const TimeContext& context, const Policy& policy) {
  // Documents are written in the past, so "March" is the last one.
  Policy backwards = policy;
  backwards.prefer = policy.prefer == Prefer::none ? Prefer::past : policy.prefer;
  std::vector<Mention> mentions = scan(text, context, backwards);
  std::erase_if(mentions, [](const Mention& mention) {
    return mention.kind == Kind::duration || mention.kind == Kind::recurrence ||
           mention.used("implied_day") || mention.used("comparison") ||
           word_lists().is(text::lower(mention.text), "state") ||
           (mention.reading && mention.relative && mention.reading->grain == Grain::second);
  });

  Question question{std::string(text), context.as_of()};
  const auto said_as_of = std::ranges::find_if(
      mentions, [text](const Mention& one) { return is_said_as_of(text, one); });
  if (mentions.empty()) {
    return question;
  }
  const Mention& mention = said_as_of != mentions.end() ? *said_as_of : mentions.front();
  if (!mention.reading || (said_as_of == mentions.end() && mentions.size() > 1)) {
    question.notice = mention.reading
                          ? "The question names several times, so none was used as a window."
                          : text::quoted(mention.text) + " was not used. " + mention.reason;
    return question;
  }

  const InstantRange& instants = mention.reading->instants;
  const bool is_over = instants.until && *instants.until <= context.as_of();
  const bool may_ask_state = is_over && !word_lists().in(text, "any_news");
  const bool has_past_state = may_ask_state && word_lists().in(text, "past_state");
  if (said_as_of == mentions.end() &&
      (instants.from > context.as_of() ||
       (mention.used("vague_window") && mention.reading->range.end > context.today()))) {
    return question;  // Nothing has been written then yet.
  }

  question.expression = mention.text;
  question.reading = mention.reading;
  const std::size_t cue = word_lists().before(text, mention.bytes.begin, "as_of_before").size();
  const std::size_t begin =
      text::prefix(text, mention.bytes.begin - cue -
                             (cue > 0 && text[mention.bytes.begin - 1] == ' ' ? 1 : 0))
          .size();
  const std::string rest =
      fmt::format("{} {}", text.substr(0, begin), text.substr(mention.bytes.end));
  const Instant last = mention.kind == Kind::instant
                           ? instants.from.value_or(context.as_of())
                           : instants.until.value_or(Instant::max()) - Instant::duration(1);
  if (said_as_of != mentions.end() || (has_past_state && !mention.relative)) {
    question.as_of = std::min(context.as_of(), last);
    question.words = said_as_of != mentions.end() ? rest : text;
    return question;
  }
  question.has_window = true;
  question.may_be_a_name = !mention.relative;
  question.words = without_any_news(rest);
  if (has_past_state || (may_ask_state && word_lists().in(text, "possible_state"))) {
    question.stood_at = last;
  }
  return question;
}

}  // namespace nowline::retrieval
