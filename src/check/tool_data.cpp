#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "check/evidence.hpp"
#include "check/stated.hpp"
#include "discourse/stamps.hpp"
#include "language/skimmer.hpp"
#include "text/text.hpp"

// The evidence that is data: instructions, earlier calls and their results. Each text is read once,
// as of its own time, and later requests find it in the memo.
namespace nowline::check {
namespace {

constexpr std::size_t reach_of_data = std::size_t{256} << 10U;
constexpr std::size_t reach_of_stamps = std::size_t{16} << 10U;
constexpr std::size_t reach_of_prose = 4 * reach_of_stamps;
constexpr std::size_t most_zones = 16;
// A short result may be a policy's text.
constexpr std::size_t longest_policy = 2048;

// The names of zones, such as a profile or a system prompt gives.
void add_zones(std::string_view text, std::set<std::string>& zones) {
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

std::string_view spelled_in_bytes(const Instant& at) {
  return {reinterpret_cast<const char*>(&at), sizeof at};
}

// What is read as of now would never be asked for again.
Memo memo_for(const std::optional<Instant>& at, const Evidence& evidence) {
  return at ? evidence.manner.memo : Memo();
}

struct Scanned {
  std::vector<Mention> mentions;
  std::vector<DateRange> dates;
  std::vector<discourse::Fact> stamps;
  std::set<std::string> zones;
  bool is_fiscal = false;
};

// Stamps are looked for in `head`.
std::shared_ptr<const Scanned> scanned(const Message& message, std::string_view head,
                                       Skimmer& skimmer, const Evidence& evidence) {
  const TimeContext then(message.at.value_or(evidence.context.as_of()), evidence.context.zone());
  const auto scan = [&, own = skimmer]() {
    Scanned found{Skimmer(own).scan(message.text, then, evidence.policy)};
    found.dates = dates_given(message.text, found.mentions, then);
    found.stamps = discourse::stamps_in(head, then, evidence.policy);
    add_zones(head, found.zones);
    found.is_fiscal = message.is_system && speaks_of_fiscal_year(head);
    return found;
  };
  const std::string limits =
      fmt::format("{} {} {}", skimmer.reach_in(message.text), head.size(), message.is_system);
  skimmer.pass_over(message.text);
  return memo_for(message.at, evidence)
      .of({"scanned", message.text, limits, spelled_in_bytes(then.as_of()), then.zone().name()},
          scan, [](const Scanned& found) {
            return 2 * (found.mentions.size() * sizeof(Mention) +
                        found.stamps.size() * sizeof(discourse::Fact));
          });
}

std::shared_ptr<const timeline::Contents> contents_of(const Message& result,
                                                      const Evidence& evidence) {
  const TimeContext then(result.at.value_or(evidence.context.as_of()), evidence.context.zone());
  const Call& call = result.answers;
  return memo_for(result.at, evidence)
      .of(
          {"result", result.text, call.tool, call.arguments, call.schema,
           call.rules != nullptr ? "rules" : "", spelled_in_bytes(then.as_of()),
           then.zone().name()},
          [&] { return timeline::Contents::of(call, result.text, then, evidence.policy); },
          std::mem_fn(&timeline::Contents::bytes));
}

std::shared_ptr<const std::vector<timeline::Limit>> limits_of(std::string_view text,
                                                              const Policy& policy,
                                                              const Memo& memo) {
  return memo.of(
      {"limits", text}, [&] { return timeline::limits_in(discourse::Prose(text, policy)); },
      [](const auto& all) { return all.size() * 4 * sizeof(timeline::Limit); });
}

// Opening hours are the same at any time of day.
timeline::Hours hours_in(std::span<const std::string_view> instructions, const Evidence& evidence) {
  const Zone& zone = evidence.context.zone();
  const TimeContext today(zone.start_of(evidence.context.today()), zone);
  Digest all;
  for (const std::string_view text : instructions) {
    all = Digest::of({text}, all);
  }
  const auto read = [&] {
    timeline::Hours hours;
    for (const std::string_view text : instructions) {
      hours.read(discourse::Prose(text, evidence.policy), today, evidence.policy);
    }
    return hours;
  };
  static constexpr std::size_t usual_bytes = 2048;
  return *evidence.manner.memo.of(
      {"hours", all.view(), spelled_in_bytes(today.as_of()), zone.name()}, read,
      [](const auto& /*hours*/) { return usual_bytes; });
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

bool states_limit(std::string_view instructions, const Policy& policy, const Memo& memo) {
  return instructions.size() <= reach_of_prose && !limits_of(instructions, policy, memo)->empty();
}

bool may_be_policy(std::string_view result) {
  const std::string_view own = text::trim(result);
  return own.size() <= longest_policy && !own.starts_with('[') &&
         std::ranges::any_of(own, text::is_digit) &&
         (!own.starts_with('{') || std::ranges::count(own, ' ') > std::ranges::count(own, '"'));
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
    const std::string_view head = text::prefix(message->text, std::min(reach_of_data, stamps_left));
    stamps_left -= head.size();
    const auto found = scanned(*message, head, skimmer, *this);
    for (const DateRange& range : found->dates) {
      add_days(range, all);
    }
    const std::set<int> known = message->instructs ? all.clocks : std::set<int>();
    for (const Mention& mention : found->mentions) {
      add_moments(mention, context.zone(), all);
    }
    if (message->instructs) {
      std::ranges::set_difference(all.clocks, known,
                                  std::inserter(all.standing_clocks, all.standing_clocks.end()));
    }
    if (all.zones.size() < most_zones) {
      all.zones.insert(found->zones.begin(), found->zones.end());
    }
    all.is_fiscal = all.is_fiscal || found->is_fiscal;
    for (const discourse::Fact& stamp : found->stamps) {
      add_moments(stamp, context.zone(), all);
      add_days(stamp.reading.value().range, all);
      if (!message->is_system) {
        all.stamps.push_back(stamp);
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
    return one.speaker == discourse::Speaker::tool && !one.is_system;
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
  std::vector<std::string_view> instructions;
  for (std::size_t index = 0; index < data_.size(); ++index) {
    const Message& message = data_[index];
    const bool is_read = is_result(message) && index >= first;
    all.is_whole = all.is_whole && (is_read || !is_result(message) || index < data_of_turn_);
    if (is_read) {
      all.records.add(contents_of(message, *this), index >= data_of_turn_);
    }
    if (message.instructs && message.text.size() > prose_left) {
      all.is_whole = false;
      instructions.clear();
      all.limits.clear();
      prose_left = 0;  // The rest may make an exception to any rule.
    } else if (message.instructs ||
               (is_read && message.text.size() <= std::min(longest_policy, prose_left) &&
                all.records.sources.back().records.empty())) {
      prose_left -= message.text.size();
      std::ranges::copy(*limits_of(message.text, policy, manner.memo),
                        std::back_inserter(all.limits));
      if (message.instructs) {
        instructions.push_back(message.text);
      }
    }
  }
  all.hours = hours_in(instructions, *this);
  return all;
}

std::vector<std::shared_ptr<const Arguments>> Evidence::calls_so_far(std::size_t most) const {
  std::vector<std::shared_ptr<const Arguments>> all;
  for (const auto& made : std::span(calls_of_turn_).last(std::min(calls_of_turn_.size(), most))) {
    const Call& call = made.first;
    const TimeContext then(made.second.value_or(context.as_of()), context.zone());
    all.push_back(memo_for(made.second, *this)
                      .of(
                          {"call", call.tool, call.arguments, call.schema,
                           call.rules != nullptr ? "rules" : "", spelled_in_bytes(then.as_of()),
                           then.zone().name()},
                          [&] { return arguments_of(call, then, policy); },
                          std::mem_fn(&Arguments::bytes)));
  }
  return all;
}

}  // namespace nowline::check
