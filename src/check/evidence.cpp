#include "check/evidence.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "check/claims.hpp"
#include "check/stated.hpp"

namespace nowline::check {
namespace {

using discourse::Cue;
using discourse::Fact;
using discourse::Form;
using discourse::Speaker;

constexpr std::size_t reach_of_dialogue = std::size_t{256} << 10U;
// With more than this, a question is a pasted document.
constexpr std::size_t most_windows = 16;

bool is_window(const Fact& fact) {
  using discourse::Role;
  // "The latest version" and "right now" ask for a state, which may date from any time.
  const bool is_state =
      fact.form == Form::vague || fact.form == Form::present || fact.form == Form::clock;
  // "When is Christmas?" may be about the next one, however near the last one is.
  const bool asks_its_date =
      fact.cues.has(Cue::when) && (lacks_year(fact) || fact.form == Form::festival);
  // "What is 3pm in Tokyo?" may be on another day.
  const bool is_converted = fact.cues.has(Cue::place)
                                ? fact.cues.has_any({Cue::clock, Cue::when}) || !fact.clocks.empty()
                                : fact.cues.has(Cue::clock) && !fact.clocks.empty();
  // An answer about 1950 rightly tells of the years around it.
  const bool is_era = !fact.relative && fact.reading && fact.reading->grain >= Grain::year &&
                      !fact.cues.has_any({Cue::amount, Cue::personal});
  return !is_era && fact.frame == discourse::Frame::live &&
         fact.stance == discourse::Stance::asked &&
         (fact.role == Role::window || fact.role == Role::action) && !is_state && !asks_its_date &&
         !fact.is_aside && !fact.cues.has_any({Cue::counts, Cue::age, Cue::birth}) && !is_converted;
}

std::vector<DateRange> windows_of(std::span<const Fact> facts) {
  std::vector<DateRange> windows;
  for (const Fact& fact : facts.first(facts.size() <= most_windows ? facts.size() : 0)) {
    if (is_window(fact)) {
      std::ranges::copy(ranges_of(fact), std::back_inserter(windows));
    }
  }
  return windows;
}

}  // namespace

std::vector<DateRange> dates_given(std::string_view text, const std::vector<Mention>& mentions,
                                   const TimeContext& context) {
  std::vector<DateRange> dates;
  const std::vector<Claim> claims = claims_in(text, mentions, context);
  auto claim = claims.begin();
  for (const Mention& mention : mentions) {
    const bool is_claimed = claim != claims.end() && claim->stated == &mention;
    const bool is_stale = is_claimed && !(claim++)->is_true();
    if (!is_stale && states_a_date(mention)) {
      std::ranges::copy(ranges_of(mention), std::back_inserter(dates));
    }
  }
  return dates;
}

Message Message::saying(Speaker speaker, std::string text, std::optional<Instant> at) {
  auto own = std::make_shared<const std::string>(std::move(text));
  return {.speaker = speaker, .text = *own, .at = at, .own_text = own};
}

Evidence::Evidence(std::vector<Message> messages, TimeContext now, const Policy& own_policy,
                   const Manner& own_manner)
    : context(std::move(now)), policy(own_policy), manner(own_manner) {
  const auto is_data = [](const Message& message) { return message.speaker == Speaker::tool; };
  auto first = messages.end();
  std::vector<std::string> spoken(messages.size());
  bool is_newest = true;
  for (std::size_t size = 0; first != messages.begin() && size < reach_of_dialogue;) {
    if (!is_data(*--first)) {
      size +=
          (spoken[first - messages.begin()] = discourse::shortened(first->text, is_newest)).size();
      is_newest = is_newest && first->speaker != Speaker::user;
    }
  }

  discourse::Before dialogue{.is_partial = manner.has_unseen || first != messages.begin()};
  for (auto message = messages.begin(); message != messages.end(); ++message) {
    std::string& text = spoken[message - messages.begin()];
    const bool is_all_spoken = text.size() >= message->text.size();
    if (message->speaker == Speaker::user) {
      for (const auto& [call, at] : std::exchange(calls_of_turn_, {})) {
        data_.push_back({Speaker::tool, call.arguments, message->at, {}, true});
        earlier_calls.push_back(call);
        last_acted_ = dialogue.messages.size();
      }
      data_of_turn_ = data_.size();
    }
    if (!text.empty() || (message >= first && message->speaker == Speaker::user)) {
      dialogue.messages.push_back({message->speaker, std::move(text), message->at});
    }
    for (const Call& call : message->calls) {
      calls_of_turn_.emplace_back(call, message->at);
    }
    has_results_ = has_results_ || (is_data(*message) && !message->is_system);
    if (!is_all_spoken) {
      data_.push_back(std::move(*message));
    }
  }
  // Everything is told by the user's last turn, so there has to be one.
  if (is_newest || dialogue.messages.empty()) {
    dialogue.messages.push_back({Speaker::user, "", context.as_of()});
  }
  is_partial = dialogue.is_partial;
  read = discourse::read_all(dialogue, context, policy, manner.memo, manner.parses);
  find_last_turn();
}

Evidence::Evidence(discourse::Understanding question, TimeContext now, const Policy& own_policy,
                   bool has_results)
    : context(std::move(now)),
      policy(own_policy),
      read(std::move(question)),
      has_results_(has_results) {
  find_last_turn();
}

Evidence::Evidence(const Expectation& expectation, TimeContext now, const Policy& own_policy)
    : context(std::move(now)),
      policy(own_policy),
      is_strict(expectation.strict),
      given_(expectation.supplied) {
  read = discourse::read(expectation.question,
                         {expectation.asked_at.value_or(context.as_of()), context.zone()}, policy);
  // Ranges that come without their words stand for facts.
  find_last_turn();
  for (const DateRange& range :
       expectation.windows == windows ? std::vector<DateRange>() : expectation.windows) {
    add_fact(range, discourse::Stance::asked);
  }
  for (const DateRange& range :
       expectation.question.empty() ? expectation.mentioned : std::vector<DateRange>()) {
    add_fact(range, discourse::Stance::background);
  }
  windows = expectation.windows;
}

void Evidence::require(const DateRange& window) {
  add_fact(window, discourse::Stance::asked);
  windows = {window};
  is_strict = true;
}

void Evidence::add_fact(const DateRange& range, discourse::Stance stance) {
  // Its question may have been in any tense.
  Fact fact{.message = turn_end - 1, .stance = stance, .cues = {Cue::past}};
  fact.reading = Reading{range.is_one_day() ? Kind::date : Kind::range,
                         range.is_one_day() ? Grain::day : Grain::month, range};
  fact.text = fact.words = spelled(range);
  read.facts.insert(std::ranges::lower_bound(read.facts, turn_end, {}, &Fact::message),
                    std::move(fact));
}

void Evidence::find_last_turn() {
  const auto is_user = [](const auto& said) { return said.speaker == Speaker::user; };
  const auto last = std::find_if(read.said.rbegin(), read.said.rend(), is_user);
  turn_end = static_cast<std::size_t>(read.said.rend() - last);
  turn_begin = static_cast<std::size_t>(read.said.rend() -
                                        std::find_if_not(last, read.said.rend(), is_user));
  windows = windows_of(asked());
  // A game goes on over many turns.
  for (std::size_t message = 0; message < turn_end; ++message) {
    const auto& said = read.said[message];
    is_invented =
        is_invented || (said.invents && (message >= turn_begin || said.cues.has(Cue::supposes)));
  }
}

std::span<const Fact> Evidence::asked() const {
  return {std::ranges::lower_bound(read.facts, turn_begin, {}, &Fact::message),
          std::ranges::lower_bound(read.facts, turn_end, {}, &Fact::message)};
}

discourse::Cues Evidence::asked_cues() const {
  discourse::Cues cues;
  for (std::size_t message = turn_begin; message < turn_end; ++message) {
    cues.add(read.said[message].cues);
  }
  return cues;
}

bool Evidence::turn(bool discourse::History::Said::* property) const {
  return std::ranges::any_of(std::span(read.said).first(turn_end).subspan(turn_begin), property);
}

Expectation Evidence::expectation() const {
  Expectation ranges{.windows = windows};
  for (const Fact& fact : read.facts) {
    const bool is_asked = fact.message >= turn_begin && fact.message < turn_end;
    if (is_asked || is_given(fact)) {
      std::ranges::copy(ranges_of(fact),
                        std::back_inserter(is_asked ? ranges.mentioned : ranges.supplied));
    }
    if (is_asked && fact.footing.earlier) {
      ranges.mentioned.push_back(fact.footing.earlier->range);
    }
  }
  for (const auto& [start, end] : supplied().ranges) {
    ranges.supplied.push_back({start, end});
  }
  return ranges;
}

bool Evidence::is_given(const Fact& fact) const {
  return states_a_date(fact) &&
         (read.said[fact.message].speaker == Speaker::user || fact.is_accepted);
}

CheckResult check_reply(std::string_view text, std::span<const Call> calls,
                        const Evidence& evidence) {
  CheckResult result = check_text(text, evidence);
  CheckResult of_calls = calls.empty() ? CheckResult() : check_calls(calls, evidence);
  std::ranges::move(of_calls.dates, std::back_inserter(result.dates));
  std::ranges::move(of_calls.findings, std::back_inserter(result.findings));
  result.unchecked.merge(of_calls.unchecked);
  if (!evidence.has_read_all()) {
    result.unchecked.insert("long_results");
  }
  return result;
}

Ground Evidence::clock() const {
  return {Ground::Source::clock,
          fmt::format("{} {} {}", context.today().iso(), context.local().clock().substr(0, 5),
                      context.zone().name())};
}

}  // namespace nowline::check
