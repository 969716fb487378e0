#include "ops/reading.hpp"

#include <algorithm>
#include <deque>
#include <ranges>

#include "conversation/news.hpp"
#include "conversation/protocols/chat_messages.hpp"
#include "conversation/said.hpp"
#include "language/grammar/finder.hpp"
#include "ops/given_message.hpp"

namespace nowline::ops {
namespace {

using discourse::Speaker;

using Said = discourse::Before::Message;

// The messages of the last turn: those after the last answer, or those that it answers.
std::span<Said> last_turn_of(std::span<Said> all) {
  const auto is_answer = [](const Said& said) { return said.speaker == Speaker::assistant; };
  const auto end = std::ranges::find_if_not(all.rbegin(), all.rend(), is_answer);
  return {std::ranges::find_if(end, all.rend(), is_answer).base(), end.base()};
}

// As far back as the gateway reads.
discourse::Before last_few_of(std::span<const Said> earlier) {
  const auto is_spoken = [](const Said& said) {
    return said.speaker != Speaker::tool && !said.text.empty();
  };
  const auto begins_turn = [](const Said& said) {
    return said.speaker != Speaker::assistant && !said.text.empty();
  };
  auto turn = static_cast<std::size_t>(std::ranges::count_if(earlier, begins_turn));
  discourse::Before before;
  auto first = earlier.end();
  while (first != earlier.begin()) {
    const Said& said = *--first;
    if (is_spoken(said)) {
      before.messages.push_back({said.speaker, discourse::shortened(said.text), said.at});
    }
    if (begins_turn(said)) {
      --turn;
      if (turn % discourse::stride_in_turns == 0 &&
          before.messages.size() >= discourse::reach_in_messages) {
        break;
      }
    }
  }
  before.is_partial = std::any_of(earlier.begin(), first, is_spoken);
  std::ranges::reverse(before.messages);
  return before;
}

std::string note_after(std::span<const Said> earlier, std::span<const Said> last,
                       const std::deque<GivenMessage>& given, const Context& context) {
  const Instant then = last.empty() ? context.time.as_of() : last.back().at.value_or(Instant());
  std::vector<std::string_view> asked;
  std::vector<std::string_view> results;
  for (const Said& said : last) {
    (said.speaker == Speaker::user ? asked : results).emplace_back(said.text);
  }
  const auto question =
      std::ranges::find(earlier.rbegin(), earlier.rend(), Speaker::user, &Said::speaker);
  const std::string words = asked.empty() && question != earlier.rend()
                                ? question->text
                                : fmt::to_string(fmt::join(asked, "\n\n"));

  conversation::Conversation whole;
  const auto dialogue = [&] {
    whole = {};
    for (const GivenMessage& message : given | std::views::take(earlier.size() + last.size())) {
      conversation::chat_messages::add(whole, message.document.root());
    }
    return conversation::dialogue_of(
        whole, [then](std::size_t) { return conversation::Occasion{then}; },
        context.service.settings.tools.rules);
  };
  const conversation::News news{
      .policy = context.policy,
      .notes = context.service.settings.notes,
      .now = then,
      .asked_at = then,
      .is_asked = !asked.empty(),
      .results = results,
      .dialogue = dialogue,
      .may_have_limits = [] { return true; },
      .words = {words, [earlier] { return last_few_of(earlier); }, context.policy}};
  const discourse::Understanding told =
      news.told_in(context.zone(), news.question_in(context.zone()));
  prompt::NoteFacts facts = news.facts_for(told, context.knows_zone());
  if (news.is_asked && news.notes == prompt::Notes::dates && !earlier.empty()) {
    facts.previous_turn = earlier.back().at;
  }
  return prompt::note(Language::of(context.policy.locale, words).wording(), {then, context.zone()},
                      facts);
}

}  // namespace

Read::Result Read::run(Context& context) const {
  std::vector<Said> all;
  std::deque<GivenMessage> given;
  for (const json::Any& source : messages) {
    with_place(fmt::format("Message {}", all.size() + 1), [&] {
      // A system prompt is nobody's turn, and keeps its place with no words.
      const GivenMessage& message = given.emplace_back(source.text);
      all.push_back({message.speaker, message.is_system() ? "" : message.text(), message.at});
    });
  }
  const std::span<Said> last = last_turn_of(all);
  for (Said& said : last) {
    said.at = said.at.value_or(context.time.as_of());
  }

  discourse::Reader reader(context.time, context.policy);
  for (std::size_t index = 0, count = 0; index < all.size(); ++index) {
    // An answer comes at the time of what it answers.
    Said& said = all[index];
    said.at = said.at || said.speaker == Speaker::user || index == 0 ? said.at : all[index - 1].at;
    count += reader.read(said.speaker, said.text, said.at).size();
    language::require_few_enough(count, context.policy);
  }

  Result result{.note = note_after({all.data(), last.data()}, last, given, context)};
  for (const discourse::Fact& fact : reader.take().facts) {
    const Date said_on =
        context.zone().at(all[fact.message].at.value_or(context.time.as_of())).date;
    result.mentions.push_back(shapes::of(fact, said_on, context.zone()));
  }
  return result;
}

}  // namespace nowline::ops
