#include "timeline/hours.hpp"

#include <algorithm>

#include "discourse/clocks.hpp"
#include "discourse/form.hpp"
#include "timeline/spelling.hpp"

namespace nowline::timeline {
namespace {

namespace node = language::node;
using discourse::Cue;
using discourse::Prose;
using Clocks = std::vector<std::pair<int, int>>;

// Nothing if it names a date, and so is no weekly rule.
std::optional<std::bitset<8>> weekdays_in(const language::Phrase& phrase,
                                          const language::Evaluation& read) {
  std::bitset<8> weekdays;
  const language::NodeId core = discourse::core_of(phrase);
  if (const auto* repeat = phrase.tree->get<node::Recurrence>(core)) {
    constexpr unsigned monday_to_friday = 0b111110;
    const language::Repetition& days = repeat->repetition;
    return days.interval != 1 || days.position != 0 || days.month_days != 0
               ? std::nullopt
               : std::optional(
                     std::bitset<8>(days.on_business_days ? monday_to_friday : days.weekdays));
  }
  if (read.trace.has(language::Convention::implied_day)) {
    return weekdays;
  }
  const Resolution& found = read.resolution;
  const language::Shape shape = phrase.tree->shape(core);
  if ((shape.cycle != language::Unit::week && shape.unit != language::Unit::weekend) ||
      (!found.reading && found.candidates.empty())) {
    return std::nullopt;
  }
  const auto [first, last] = (found.reading ? *found.reading : found.candidates.front()).range;
  for (int day = 0; first && day < 7 && *first + day <= last.value_or(*first); ++day) {
    weekdays.set(static_cast<std::size_t>((*first + day).weekday()));
  }
  return weekdays;
}

// The hours of "Tue-Sat 9:00-17:30" hang on its last day.
Clocks clocks_in(language::Phrase phrase, const Policy& policy) {
  if (const auto* range = phrase.as<node::Between>()) {
    phrase.root = range->last;
  }
  const auto* open = phrase.as<node::Open>();
  phrase.root = open != nullptr ? open->base : phrase.root;
  const language::TimeOfDay* time = discourse::time_of(phrase);
  Clocks clocks;
  for (const auto [from, until] : time != nullptr && time->clock
                                      ? discourse::clocks_of(phrase, policy)
                                      : std::vector<discourse::ClockSpan>()) {
    clocks.emplace_back(from, until);
  }
  // Business is done by day: 9 to 5.
  std::ranges::stable_sort(clocks, {},
                           [](std::pair<int, int> one) { return one.first < 5 * 3600; });
  clocks.resize(std::min<std::size_t>(clocks.size(), 1));
  if (open != nullptr && !clocks.empty()) {
    const bool is_start =
        open->bound == language::Bound::since || open->bound == language::Bound::after;
    (is_start ? clocks.front().second : clocks.front().first) = is_start ? whole_day : 0;
  }
  return clocks;
}

void take_out(Clocks& all, std::pair<int, int> gone) {
  Clocks left;
  for (const auto& [from, until] : all) {
    for (const auto& part : {std::pair(from, std::min(until, gone.first)),
                             std::pair(std::max(from, gone.second), until)}) {
      if (part.first < part.second) {
        left.push_back(part);
      }
    }
  }
  all = std::move(left);
}

bool applies(const Hours::Rule& rule, Weekday weekday) {
  return rule.weekdays.none() || rule.weekdays[static_cast<std::size_t>(weekday)];
}

}  // namespace

void Hours::read(const Prose& prose, const TimeContext& context, const Policy& policy) {
  for (const Prose::Sentence& sentence : prose.sentences) {
    constexpr std::size_t most_rules = 32;
    is_unsure_ = is_unsure_ || rules_.size() > most_rules;
    if (!is_unsure_ && !sentence.empty()) {
      read(prose, sentence, context, policy);
    }
  }
}

void Hours::read(const Prose& prose, const Prose::Sentence& sentence, const TimeContext& context,
                 const Policy& policy) {
  speaks_of_ends_ = speaks_of_ends_ || (sentence.has(Cue::onward) && sentence.has(Cue::obliges));
  const std::size_t before = rules_.size();
  bool is_closed = false;
  for (const Prose::Time& time : prose.times_in(sentence)) {
    const language::Phrase& phrase = time.phrase;
    const auto weekdays =
        weekdays_in(phrase, language::evaluate(*phrase.tree, phrase.root, context, policy));
    Clocks clocks = clocks_in(phrase, policy);
    const auto* length = phrase.as<node::Duration>();
    const bool is_moment = !clocks.empty() && clocks.front().first == clocks.front().second;
    if (!weekdays || is_moment || (weekdays->none() && clocks.empty())) {
      // "Today is 4 May 09:00" is no rule, but "on 24 December we open until 22:00" may be.
      const bool is_stamp = !weekdays && is_moment;
      is_unsure_ = is_unsure_ || (!weekdays && !clocks.empty() && !is_moment);
      has_other_times = has_other_times || (!clocks.empty() && !is_stamp) ||
                        (length != nullptr && length_of(length->amount) &&
                         sentence.has_any({Cue::source, Cue::vacant}));
      continue;
    }
    // "Closed on Sunday and Monday" is said once.
    const Prose::Clause& clause = prose.clause_of(time.word);
    is_closed = clause.has(Cue::denies) ||
                (is_closed && prose.word(clause.first).is(Cue::joins) && !clause.has(Cue::vacant));
    // "No later than 4pm" is as firm as "must".
    const bool obliges =
        sentence.has(Cue::obliges) || (time.opening.has_any({Cue::denies, Cue::until}) &&
                                       !time.opening.has_any({Cue::toward, Cue::locating}));
    Rule rule{*weekdays,
              clocks,
              is_closed,
              is_closed || obliges || sentence.has(Cue::vacant),
              obliges,
              sentence.has(Cue::begins) && !sentence.has(Cue::onward),
              std::string(prose.text_of(phrase.bytes)),
              words_of(prose.text_of(prose.bytes_of(sentence)))};
    // "Only after 10" closes all before it.
    if (const auto [from, until] = clocks.empty() ? std::pair(1, 1) : clocks.front();
        !is_closed && obliges && (from == 0 || until == whole_day)) {
      rule.clocks = {from == 0 ? std::pair(until, whole_day) : std::pair(0, from)};
      rule.is_closed = true;
    }
    has_other_times = has_other_times || (!rule.is_stated && !clocks.empty() &&
                                          clocks.front().second - clocks.front().first < 3 * 3600);
    add(std::move(rule), before);
    const language::TimeOfDay* clock = discourse::time_of(phrase);
    const Prose::Word* place = discourse::place_of(prose, time.word);
    if (discourse::names_zone(clock) || place != nullptr) {
      const auto zone = Zone::find(place != nullptr ? place->zone : clock->zones);
      is_unsure_ = is_unsure_ || !zone || (zone_ && zone_->name() != zone->name());
      zone_ = zone;
    }
  }
  is_unsure_ = is_unsure_ || (rules_.size() > before &&
                              sentence.has_any({Cue::except, Cue::condition, Cue::example}));
}

// Days and hours that stand side by side are one rule.
void Hours::add(Rule rule, std::size_t first) {
  Rule* last =
      rules_.size() > first && rules_.back().is_closed == rule.is_closed ? &rules_.back() : nullptr;
  const bool joins = last != nullptr &&
                     (rule.weekdays.none()
                          ? !last->is_closed || last->clocks.empty()
                          : last->clocks.empty() || (last->weekdays.none() && rule.clocks.empty()));
  if (!joins) {
    rules_.push_back(std::move(rule));
    return;
  }
  last->weekdays |= rule.weekdays;
  last->clocks.insert(last->clocks.end(), rule.clocks.begin(), rule.clocks.end());
  last->words += ", " + rule.words;
}

Clocks Hours::clocks_on(Weekday weekday) const {
  const auto is_opening = [](const Rule& rule) { return !rule.is_closed && rule.is_stated; };
  const bool has_hours = std::ranges::any_of(
      rules_, [&](const Rule& rule) { return is_opening(rule) && !rule.clocks.empty(); });
  Clocks open = has_hours ? Clocks() : Clocks{{0, whole_day}};
  for (const Rule& rule : rules_) {
    // "We open Monday to Friday. Our hours are 9 to 5."
    const bool is_bare =
        !rule.is_closed && rule.clocks.empty() && rule.weekdays.any() && applies(rule, weekday) &&
        std::ranges::none_of(rules_, [&](const Rule& other) {
          return !other.is_closed && !other.clocks.empty() && applies(other, weekday);
        });
    if (has_hours && !rule.is_closed && applies(rule, weekday)) {
      const Clocks own = is_bare ? Clocks{{0, whole_day}} : rule.clocks;
      open.insert(open.end(), own.begin(), own.end());
    }
  }
  for (const Rule& rule : rules_) {
    for (const auto& gone : rule.clocks.empty() ? Clocks{{0, 2 * whole_day}} : rule.clocks) {
      take_out(open, rule.is_closed && applies(rule, weekday) ? gone : std::pair(0, 0));
    }
  }
  std::ranges::sort(open);
  return open;
}

const Hours::Rule* Hours::broken_by(const Stretch& stretch, const Zone& own) const {
  const LocalTime start = zone_.value_or(own).at(stretch.from);
  const auto from = static_cast<int>(start.time_of_day.count());
  const bool counts_end = std::ranges::none_of(rules_, &Rule::is_of_starts);
  const int until =
      from + (counts_end ? static_cast<int>(std::clamp<std::int64_t>(
                               (stretch.until - stretch.from) / std::chrono::seconds(1),
                               speaks_of_ends_ ? 1 : 0, whole_day))
                         : 0);
  Clocks open = clocks_on(start.date.weekday());
  // Those that go on past midnight.
  for (const auto& [first, last] : clocks_on((start.date - 1).weekday())) {
    open.emplace_back(first - whole_day, last - whole_day);
  }
  Clocks left{{from, until}};
  bool holds_start = false;
  for (const auto& span : open) {
    take_out(left, span);
    holds_start = holds_start || (span.first <= from && from <= span.second && span.second > 0);
  }
  // What lasts overnight is no appointment.
  if (is_unsure_ || (holds_start && (left.empty() || until >= whole_day))) {
    return nullptr;
  }
  const auto is_ground = [&](const Rule& rule, bool is_closing) {
    const bool is_met =
        rule.clocks.empty() || std::ranges::any_of(rule.clocks, [&](const auto& span) {
          return span.first <= until && from < span.second;
        });
    return rule.is_stated && rule.is_closed == is_closing && applies(rule, start.date.weekday()) &&
           (!is_closing || is_met);
  };
  for (const bool is_closing : {true, false}) {
    if (const auto found = std::ranges::find_if(
            rules_, [&](const Rule& rule) { return is_ground(rule, is_closing); });
        found != rules_.end()) {
      return &*found;
    }
  }
  const auto stated = std::ranges::find(rules_, true, &Rule::is_stated);
  return stated == rules_.end() ? nullptr : &*stated;
}

std::optional<std::vector<Stretch>> Hours::open_on(Date day, const Zone& own) const {
  std::vector<Stretch> open;
  const auto at = [&](int second) {
    return zone_.value_or(own)
        .lookup(day + second / whole_day, std::chrono::seconds(second % whole_day))
        .earlier;
  };
  for (const auto& [from, until] : clocks_on(day.weekday())) {
    if (from == 0 || until == whole_day || is_unsure_) {
      return std::nullopt;
    }
    open.push_back({at(from), at(until)});
  }
  return open;
}

}  // namespace nowline::timeline
