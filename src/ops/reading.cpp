#include "ops/reading.hpp"

#include <algorithm>
#include <ranges>

#include "discourse/stamps.hpp"
#include "language/grammar/finder.hpp"
#include "ops/given_message.hpp"
#include "prompt/note.hpp"

namespace nowline::ops {
namespace {

using discourse::Speaker;

struct Said {
  Speaker speaker = Speaker::user;
  std::string text;
  std::optional<Instant> at;
};

// A system prompt is nobody's turn, and keeps its place with no words.
Said said_in(const json::Any& source) {
  const GivenMessage message(source.text);
  if (message.role == "system" || message.role == "developer") {
    return {Speaker::tool};
  }
  const auto texts = std::views::transform(message.texts, &JsonValue::text);
  return {message.speaker, fmt::format("{}", fmt::join(texts, "\n\n")), message.at};
}

// The messages of the last turn: those after the last answer, or those that it answers.
std::span<Said> last_turn_of(std::span<Said> all) {
  const auto is_answer = [](const Said& said) { return said.speaker == Speaker::assistant; };
  const auto end = std::ranges::find_if_not(all.rbegin(), all.rend(), is_answer);
  return {std::ranges::find_if(end, all.rend(), is_answer).base(), end.base()};
}

struct Outcome {
  std::vector<discourse::Fact> facts;
  /// What a note would say of the last turn.
  discourse::Understanding told;
};

Outcome read_all(std::span<const Said> all, std::span<const Said> last, const TimeContext& now,
                 const TimeContext& then, const Policy& policy) {
  discourse::Reader reader(now, policy);
  for (std::size_t count = 0; const Said& said : all) {
    count += reader.read(said.speaker, said.text, said.at).size();
    language::require_few_enough(count, policy);
  }
  auto [facts, sums, summaries] = reader.take();

  std::vector<std::string_view> results;
  for (const Said& said : last) {
    if (said.speaker == Speaker::tool) {
      results.push_back(said.text);
    }
  }
  discourse::Understanding told = discourse::read_results(results, then, policy);
  const bool is_asked = std::ranges::count(last, Speaker::user, &Said::speaker) > 0;
  told.sums.insert(told.sums.end(), sums.begin(), is_asked ? sums.end() : sums.begin());
  std::ranges::copy_if(facts, std::back_inserter(told.facts), [&](const discourse::Fact& fact) {
    const Said& said = all[fact.message];
    return said.speaker == Speaker::user && &said >= last.data() && !fact.omission;
  });
  return {std::move(facts), std::move(told)};
}

}  // namespace

Read::Result Read::run(Context& context) const {
  std::vector<Said> all;
  for (const json::Any& message : messages) {
    with_place(fmt::format("Message {}", all.size() + 1), [&] { all.push_back(said_in(message)); });
  }
  const std::span<Said> last = last_turn_of(all);
  for (Said& said : last) {
    said.at = said.at.value_or(context.time.as_of());
  }
  std::optional<Instant> previous_turn;
  std::string_view question;
  for (std::size_t index = 0; index < all.size(); ++index) {
    Said& said = all[index];
    // An answer comes at the time of what it answers.
    said.at = said.at || said.speaker == Speaker::user || index == 0 ? said.at : all[index - 1].at;
    previous_turn = &said < last.data() ? said.at : previous_turn;
    question = said.speaker == Speaker::user ? said.text : question;
  }

  const Instant then = last.empty() ? context.time.as_of() : last.back().at.value_or(Instant());
  const auto read_in = [&](const Zone& zone) {
    return read_all(all, last, {context.time.as_of(), zone}, {then, zone}, context.policy);
  };
  const auto [facts, told] = read_in(context.zone());
  Result result;
  for (const discourse::Fact& fact : facts) {
    const Date said_on = context.zone().at(all[fact.message].at.value_or(then)).date;
    result.mentions.push_back(shapes::of(fact, said_on, context.zone()));
  }

  prompt::NoteFacts given;
  if (context.service.settings.notes == prompt::Notes::dates) {
    const bool is_asked = std::ranges::count(last, Speaker::user, &Said::speaker) > 0;
    given = {told.facts, told.sums, is_asked ? previous_turn : std::nullopt};
  }
  if (!context.knows_zone()) {
    given.set_zone_unknown([&](const Zone& zone) { return read_in(zone).told; });
  }
  result.note = prompt::note(Language::of(context.policy.locale, question).wording(),
                             {then, context.zone()}, given);
  return result;
}

}  // namespace nowline::ops
