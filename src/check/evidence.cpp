#include "check/evidence.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "check/claims.hpp"
#include "check/stated.hpp"
#include "discourse/stamps.hpp"
#include "language/skimmer.hpp"
#include "text/text.hpp"

namespace nowline::check {
namespace {

using discourse::Cue;
using discourse::Fact;
using discourse::Form;
using discourse::Speaker;

constexpr std::size_t reach_of_dialogue = std::size_t{256} << 10U;
constexpr std::size_t reach_of_data = std::size_t{256} << 10U;
constexpr std::size_t reach_of_stamps = std::size_t{16} << 10U;
constexpr std::size_t reach_of_prose = 4 * reach_of_stamps;
// A short result may be a policy's text.
constexpr std::size_t longest_policy = 2048;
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

// The names of zones, such as a profile or a system prompt gives.
void add_zones(std::string_view text, std::set<std::string>& zones) {
  constexpr std::size_t most_zones = 16;
  const auto is_part = [](char byte) {
    return text::is_letter(byte) || byte == '_' || byte == '/';
  };
  for (std::size_t slash = text.find('/'); slash != text.npos && zones.size() < most_zones;) {
    const auto* first =
        std::find_if_not(std::make_reverse_iterator(text.begin() + slash), text.rend(), is_part)
            .base();
    const auto* last = std::find_if_not(text.begin() + slash, text.end(), is_part);
    if (const auto zone =
            *first >= 'A' && *first <= 'Z' ? Zone::find({first, last}) : std::nullopt) {
      zones.insert(zone->name());
    }
    slash = text.find('/', static_cast<std::size_t>(last - text.begin()));
  }
}

void add_moments(const Mention& mention, const Zone& zone, Supplied& supplied) {
  std::vector<Instant> moments = mention.possible_times;
  if (mention.reading && mention.reading->grain < Grain::day) {
    const auto [from, until] = mention.reading->instants;
    moments.push_back(from.value_or(Instant()));
    moments.push_back((mention.kind == Kind::instant ? from : until).value_or(Instant()));
  }
  for (const Instant moment : moments) {
    supplied.clocks.insert(static_cast<int>(zone.at(moment).time_of_day.count()) / 60 * 60);
    if (states_a_date(mention)) {
      supplied.instants.insert(std::chrono::floor<std::chrono::minutes>(moment));
    }
  }
}

bool speaks_of_fiscal_year(std::string_view text) {
  constexpr std::size_t piece = 200;
  for (std::string_view rest = text::prefix(text, reach_of_stamps); !rest.empty();
       rest.remove_prefix(text::prefix(rest, piece).size())) {
    if (discourse::key_named(rest).all.has(Name::fiscal)) {
      return true;
    }
  }
  return false;
}

void add_days(const DateRange& range, Supplied& supplied) {
  supplied.ranges.insert({range.start, range.end});
  supplied.days.insert({range.start.value_or(Date()), range.end.value_or(Date())});
}

}  // namespace

bool Supplied::has(const DateRange& range) const {
  // A month or a year may just be the setting of a date that was given.
  const auto next = range.start ? days.lower_bound(*range.start) : days.end();
  const bool holds_one =
      length_of(range) >= 28 && next != days.end() && range.contains({*next, *next});
  return holds_one || ranges.contains({range.start, range.end}) ||
         (range.start && range.end && days.contains(*range.start) && days.contains(*range.end));
}

bool states_limit(std::string_view instructions, const Policy& policy) {
  return instructions.size() <= reach_of_prose &&
         !timeline::limits_in(discourse::Prose(instructions, policy)).empty();
}

bool may_be_policy(std::string_view result) {
  const std::string_view own = text::trim(result);
  return own.size() <= longest_policy && !own.starts_with('[') &&
         std::ranges::any_of(own, text::is_digit) &&
         (!own.starts_with('{') || std::ranges::count(own, ' ') > std::ranges::count(own, '"'));
}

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

Evidence::Evidence(std::vector<Message> messages, TimeContext now, const Policy& own_policy,
                   bool has_unseen)
    : context(std::move(now)), policy(own_policy), is_partial(has_unseen) {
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

  is_partial = is_partial || first != messages.begin();
  discourse::Reader reader(context, policy, {.is_partial = is_partial});
  std::size_t count = 0;
  for (auto message = messages.begin(); message != messages.end(); ++message) {
    const std::string& text = spoken[message - messages.begin()];
    if (message->speaker == Speaker::user) {
      for (const Call& call : std::exchange(calls_so_far, {})) {
        data_.push_back({Speaker::tool, std::string(call.arguments), message->at, {}, true});
        earlier_calls.push_back(call);
        last_acted_ = count;
      }
      data_of_turn_ = data_.size();
    }
    if (!text.empty() || (message >= first && message->speaker == Speaker::user)) {
      reader.read(message->speaker, text, message->at);
      ++count;
    }
    std::ranges::copy(message->calls, std::back_inserter(calls_so_far));
    has_results_ = has_results_ || (is_data(*message) && !message->is_system);
    if (text.size() < message->text.size()) {
      data_.push_back(std::move(*message));
    }
  }
  // Everything is told by the user's last turn, so there has to be one.
  if (is_newest || count == 0) {
    reader.read(Speaker::user, "", context.as_of());
  }
  read = reader.take();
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

const Supplied& Evidence::supplied() const {
  return supplied_ ? *supplied_ : supplied_.emplace(supplied_from(0));
}

const Supplied& Evidence::supplied_in_turn() const {
  return supplied_in_turn_ ? *supplied_in_turn_
                           : supplied_in_turn_.emplace(supplied_from(data_of_turn_));
}

Supplied Evidence::supplied_from(std::size_t first) const {
  Supplied all;
  for (const DateRange& range : given_) {
    add_days(range, all);
  }
  Skimmer skimmer(reach_of_data);
  std::size_t stamps_left = 16 * reach_of_stamps;
  for (auto message = data_.rbegin();
       message != data_.rend() - static_cast<std::ptrdiff_t>(first) && skimmer.has_read_all();
       ++message) {
    const TimeContext then(message->at.value_or(context.as_of()), context.zone());
    const std::vector<Mention> mentions = skimmer.scan(message->text, then, policy);
    for (const DateRange& range : dates_given(message->text, mentions, then)) {
      add_days(range, all);
    }
    const std::set<int> known = message->instructs ? all.clocks : std::set<int>();
    for (const Mention& mention : mentions) {
      add_moments(mention, context.zone(), all);
    }
    if (message->instructs) {
      std::ranges::set_difference(all.clocks, known,
                                  std::inserter(all.standing_clocks, all.standing_clocks.end()));
    }
    const std::string_view head = text::prefix(message->text, std::min(reach_of_data, stamps_left));
    stamps_left -= head.size();
    add_zones(head, all.zones);
    all.is_fiscal = all.is_fiscal || (message->is_system && speaks_of_fiscal_year(head));
    for (Fact& stamp : discourse::stamps_in(head, then, policy)) {
      add_moments(stamp, context.zone(), all);
      add_days(stamp.reading.value().range, all);
      if (!message->is_system) {
        all.stamps.push_back(std::move(stamp));
      }
    }
  }
  all.is_whole = skimmer.has_read_all();
  return all;
}

const Timeline& Evidence::timeline() const {
  if (timeline_) {
    return *timeline_;
  }
  Timeline& all = timeline_.emplace();
  const auto is_result = [](const Message& one) {
    return one.speaker == Speaker::tool && !one.is_system;
  };
  // The newest results are read, since those are what a reply goes by.
  constexpr std::size_t most_results = 64;
  std::size_t first = data_.size();
  for (std::size_t size = 0, count = 0; first > 0; --first) {
    const Message& one = data_[first - 1];
    size += is_result(one) ? one.text.size() : 0;
    count += is_result(one) ? 1 : 0;
    if (size > reach_of_data || count > most_results) {
      break;
    }
  }
  std::size_t prose_left = reach_of_prose;
  for (std::size_t index = 0; index < data_.size(); ++index) {
    const Message& message = data_[index];
    const bool is_read = is_result(message) && index >= first;
    all.is_whole = all.is_whole && (is_read || !is_result(message) || index < data_of_turn_);
    if (is_read) {
      all.records.add(message.answers, message.text, index >= data_of_turn_,
                      {message.at.value_or(context.as_of()), context.zone()}, policy);
    }
    if (message.instructs && message.text.size() > prose_left) {
      all.is_whole = false;
      all.hours = {};
      all.limits.clear();
      prose_left = 0;  // The rest may make an exception to any rule.
    } else if (message.instructs ||
               (is_read && message.text.size() <= std::min(longest_policy, prose_left) &&
                all.records.sources.back().records.empty())) {
      prose_left -= message.text.size();
      const discourse::Prose prose(message.text, policy);
      std::ranges::move(nowline::timeline::limits_in(prose), std::back_inserter(all.limits));
      if (message.instructs) {
        all.hours.read(prose, context, policy);
      }
    }
  }
  return all;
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
