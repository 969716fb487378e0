#include "timeline/deadlines.hpp"

#include <algorithm>
#include <span>

#include "language/evaluate/evaluate.hpp"
#include "timeline/spelling.hpp"

namespace nowline::timeline {
namespace {

// Its amount and direction, wherever the tree has them.
std::optional<Limit> limit_at(const language::Tree& tree, language::NodeId id) {
  namespace node = language::node;
  if (id == language::NodeId::none) {
    return std::nullopt;
  }
  if (const auto* shift = tree.get<node::Shift>(id)) {
    return Limit{shift->amount, shift->direction};
  }
  if (const auto* window = tree.get<node::Window>(id)) {
    return Limit{.amount = window->amount, .looks_back = window->direction < 0};
  }
  if (const auto* length = tree.get<node::Duration>(id)) {
    return length->amount.size > 0 && length->amount.smallest() >= language::Unit::day
               ? std::optional(Limit{length->amount})
               : std::nullopt;
  }
  if (const auto* refusal = tree.get<node::Refusal>(id)) {
    // "Up to" blurs an amount, but not a limit.
    auto limit = limit_at(tree, refusal->from_earlier);
    if (limit) {
      limit->amount.inexact = false;
    }
    return limit;
  }
  if (const auto* assumed = tree.get<node::Assumed>(id)) {
    return limit_at(tree, assumed->base);
  }
  const auto* open = tree.get<node::Open>(id);
  return open != nullptr ? limit_at(tree, open->base) : std::nullopt;
}

// English names the event after the amount, and Chinese before it.
Words event_of(const discourse::Prose& prose, const discourse::Prose::Time& time) {
  constexpr std::size_t reach = 4;
  const discourse::Prose::Sentence& sentence = prose.sentence_of(time.word);
  const bool is_before = prose.clause_of(time.word).syntax.is_head_final;
  const bool is_bare = time.phrase.as<language::node::Duration>() != nullptr;
  const discourse::Prose::Run near =
      is_before
          ? discourse::Prose::Run{std::max(sentence.first, time.word - std::min(time.word, reach)),
                                  time.word}
          : discourse::Prose::Run{
                time.word + 1, std::min(sentence.end, time.word + 1 + (is_bare ? 2 : 1) * reach)};
  return near.empty() ? Words() : words_of(prose.text_of(prose.bytes_of(near)));
}

}  // namespace

std::optional<Value> counted_from(const Value& value, const language::Amount& amount, int direction,
                                  const TimeContext& context, const Policy& policy) {
  if (!value.days || !value.days->is_one_day()) {
    return std::nullopt;
  }
  const Zone zone = value.zone.value_or(context.zone());
  if (const auto length = length_of(amount)) {
    if (!value.clock) {
      // 48 hours from a day are two days.
      const auto days = std::chrono::floor<std::chrono::days>(*length);
      return days == *length ? counted_from(value,
                                            language::Amount::of(static_cast<double>(days.count()),
                                                                 language::Unit::day),
                                            direction, context, policy)
                             : std::nullopt;
    }
    Value moved = Value::of(value.instant(zone).value() + direction * *length, zone);
    moved.zone = value.zone;
    return moved;
  }
  language::Tree tree;
  const Resolution read =
      language::evaluate(tree, tree.add(language::node::Shift{amount, direction}),
                         {zone.start_of(value.days->start.value()), zone}, policy)
          .resolution;
  return read.reading && read.reading->range.is_one_day() &&
                 amount.smallest() >= language::Unit::day
             ? std::optional(
                   Value{.days = read.reading->range, .clock = value.clock, .zone = value.zone})
             : std::nullopt;
}

std::vector<Limit> limits_in(const discourse::Prose& prose) {
  using discourse::Cue;
  constexpr std::size_t most_limits = 16;
  std::vector<Limit> limits;
  for (const discourse::Prose::Time& time : prose.times) {
    auto limit =
        limits.size() < most_limits ? limit_at(*time.phrase.tree, time.phrase.root) : std::nullopt;
    if (limit && !limit->amount.inexact && limit->amount.up_to == 0) {
      limit->words = prose.text_of(time.phrase.bytes);
      limit->topic = words_of(prose.text_of(prose.bytes_of(prose.sentence_of(time.word))));
      limit->event = event_of(prose, time);
      limit->has_exceptions = prose.cues.has(Cue::except) ||
                              std::ranges::any_of(prose.sentences, [&](const auto& other) {
                                return !other.holds(time.word) && other.has(Cue::condition);
                              });
      limits.push_back(*std::move(limit));
    }
  }
  return limits;
}

std::vector<Deadline> deadlines_of(const std::vector<Limit>& limits, const Records& records,
                                   const Words& topic, const TimeContext& context,
                                   const Policy& policy) {
  constexpr std::size_t most_deadlines = 64;
  std::vector<Deadline> deadlines;
  for (const Limit& limit : limits) {
    for (const Source& source : records.sources) {
      for (const Record& record :
           shared(limit.topic, topic) > 0 ? std::span(source.records) : std::span<const Record>()) {
        for (const Value& value : record.values) {
          // {"status": "delivered", "date": …}
          const Words label = words_of(value.place.path);
          const bool is_event = shared(limit.event, label.empty() ? record.words() : label) > 0 ||
                                (limit.looks_back && record.values.size() == 1);
          auto due = is_event ? counted_from(value, limit.amount, limit.direction, context, policy)
                              : std::nullopt;
          if (due) {
            deadlines.push_back({limit, value, *std::move(due)});
          }
          if (deadlines.size() > most_deadlines) {
            return {};
          }
        }
      }
    }
  }
  return deadlines;
}

}  // namespace nowline::timeline
