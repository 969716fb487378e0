#include "timeline/slots.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "text/text.hpp"

namespace nowline::timeline {
namespace {

using RecordState = Record::State;
using namespace std::chrono_literals;

// Words to look for, or a guest, leave out all the rest.
bool is_filtered(const Arguments& call) {
  return std::ranges::any_of(call.leaves, [](const Leaf& leaf) {
    return leaf.key.all.has_any({Name::search, Name::guest, Name::title}) &&
           !leaf.place.text.empty() && leaf.place.text != "*";
  });
}

bool may_be_cut(const Source& source) {
  return source.is_cut || std::ranges::any_of(source.call.leaves, [&source](const Leaf& leaf) {
           return leaf.key.all.has(Name::limit) &&
                  text::integer(leaf.place.text).value_or(1'000'000) <= std::ssize(source.records);
         });
}

}  // namespace

// Another room, court or doctor: both name one, and differ.
bool Slots::is_of_another(const Fields& fields) const {
  return std::ranges::any_of(fields.leaves, [this](const Leaf& theirs) {
    const auto is_same_key = [&theirs](const Leaf& own) {
      return own.key.stem.starts_with(theirs.key.stem) || theirs.key.stem.starts_with(own.key.stem);
    };
    const auto agrees = [&](const Leaf& own) {
      return is_same_key(own) && text::lower(own.place.text) == text::lower(theirs.place.text);
    };
    return !theirs.key.all.has_any({Name::guest, Name::title, Name::search}) &&
           theirs.key.stem.size() > 2 &&
           std::ranges::any_of(
               booking_.leaves,
               [&](const Leaf& own) { return own.key.stem.size() > 2 && is_same_key(own); }) &&
           std::ranges::none_of(booking_.leaves, agrees);
  });
}

// {"Room A": […], "Room B": […]}, of which the booking names only another.
bool Slots::is_listed_apart(const Source& source, const Record& record) const {
  const auto is_named = [this](const Record& one) {
    return std::ranges::any_of(text::split(one.heading, '\n'),
                               [this](std::string_view name) { return booking_.has_leaf(name); });
  };
  return !record.heading.empty() && !is_named(record) &&
         std::ranges::any_of(source.records, is_named);
}

bool Slots::has_opening_at(const Source& source, Instant at) const {
  return std::ranges::any_of(source.records, [&](const Record& record) {
    const auto own = record.stretch(zone_);
    return own && !is_of_another(record) &&
           ((record.state == RecordState::vacant && (own->from == at || own->overlaps({at, at}))) ||
            (own->from == at && record.state == RecordState::plain && !seeks_vacancy_));
  });
}

const Record* Slots::clash(const Stretch& slot) const {
  for (const Source& source : records_.sources) {
    if (!source.is_of_turn || source.call.writes() || is_of_another(source.call) ||
        has_opening_at(source, slot.from)) {
      continue;
    }
    for (const Record& record : source.records) {
      const auto own = record.stretch(zone_);
      // A stretch with nothing else to it may be a free one.
      const bool is_busy = record.state == RecordState::busy ||
                           (record.state == RecordState::plain && own && own->until > own->from &&
                            std::ranges::any_of(record.leaves, [this](const Leaf& leaf) {
                              return seeks_vacancy_ || leaf.key.all.has(Name::title);
                            }));
      if (own && is_busy && own->until - own->from < 20h &&
          (own->overlaps(slot) || (own->from == slot.from)) && !record.is_changed &&
          !record.is_named_in(booking_) && !is_of_another(record) &&
          !is_listed_apart(source, record)) {
        return &record;
      }
    }
  }
  return nullptr;
}

std::vector<Stretch> Slots::obstacles() const {
  std::vector<Stretch> all;
  // What has no end may take its hour.
  const auto add = [&](const Fields& fields) {
    if (const Value* start = fields.start()) {
      const Instant from = start->instant(zone_).value();
      all.push_back({from, from + fields.extent(zone_).value_or(1h)});
    }
  };
  for (const Source& source : records_.sources) {
    if (source.call.writes()) {
      add(source.call);
    }
    for (const Record& record : source.records) {
      const auto own = record.stretch(zone_);
      if (record.state == RecordState::vacant || record.state == RecordState::cancelled ||
          record.is_container ||
          (record.state == RecordState::plain && (!own || own->until == own->from))) {
        continue;
      }
      add(record);
      if (const auto days = record.values.front().days;
          !own && days && record.values.front().key.all.has(Name::start)) {
        const Date last = record.values.back().days.value_or(*days).end.value();
        all.push_back({zone_.start_of(days->start.value()),
                       zone_.start_of(last + (record.ends_day_after ? 0 : 1))});
      }
    }
  }
  std::ranges::sort(all, {}, &Stretch::from);
  return all;
}

std::optional<Stretch> Slots::covered_by(const Source& source, Date day) const {
  Stretch whole{zone_.start_of(day), zone_.start_of(day + 1)};
  std::optional<Stretch> listed;
  for (const Record& record : source.records) {
    const auto own = record.stretch(zone_);
    if (own && (record.state == RecordState::vacant || own->until == own->from)) {
      return std::nullopt;
    }
    if (own && own->overlaps(whole) && (record.state == RecordState::busy || seeks_vacancy_)) {
      listed = {std::min(listed.value_or(*own).from, own->from),
                std::max(listed.value_or(*own).until, own->until)};
    }
  }
  const bool is_clear = source.is_empty && !source.call.values.empty() &&
                        source.call.tool.has(Name::agenda) && !source.call.tool.has(Name::vacant);
  if (!source.is_of_turn || source.call.writes() || is_filtered(source.call) ||
      may_be_cut(source) || is_of_another(source.call) || (!listed && !is_clear)) {
    return std::nullopt;
  }
  for (const Value& value : source.call.values) {
    const DateRange days = value.days.value_or(DateRange{day, day});
    const auto at = value.end == Value::End::neither ? std::nullopt : value.instant(zone_);
    if (value.end != Value::End::end) {
      whole.from = std::max(whole.from, at.value_or(zone_.start_of(days.start.value())));
    }
    if (value.end != Value::End::start) {
      whole.until = std::min(
          whole.until, at.value_or(zone_.start_of(days.end.value() +
                                                  (value.is_exclusive.value_or(false) ? 0 : 1))));
    }
  }
  // A list of just a usual page's length may have more after it.
  if (listed && std::ranges::count(std::array<std::size_t, 6>{5, 10, 20, 25, 50, 100},
                                   source.records.size()) > 0) {
    whole.until = std::min(whole.until, listed->until);
  }
  // With no hours, nobody knows how early or late the day runs.
  if (!hours_.open_on(day, zone_)) {
    whole = listed
                ? Stretch{std::max(whole.from, listed->from), std::min(whole.until, listed->until)}
                : Stretch{};
  }
  return whole.from < whole.until ? std::optional(whole) : std::nullopt;
}

std::vector<Stretch> Slots::gaps(Date day) const {
  std::optional<Stretch> covered;
  // Of several people's calendars, all must cover it.
  for (const Source& source : records_.sources) {
    if (const auto own = covered_by(source, day)) {
      covered = {std::max(covered.value_or(*own).from, own->from),
                 std::min(covered.value_or(*own).until, own->until)};
    }
  }
  if (!covered || hours_.has_other_times) {
    return {};
  }
  const std::vector<Stretch> taken = obstacles();
  std::vector<Stretch> free;
  for (Stretch rest : hours_.open_on(day, zone_).value_or(std::vector{*covered})) {
    rest = {std::max(rest.from, covered->from), std::min(rest.until, covered->until)};
    for (const Stretch& one : taken) {
      if (std::min(one.from, rest.until) > rest.from) {
        free.push_back({rest.from, std::min(one.from, rest.until)});
      }
      rest.from = std::max(rest.from, one.until);
    }
    if (rest.from < rest.until) {
      free.push_back(rest);
    }
  }
  return free;
}

std::vector<const Record*> Slots::openings_beside(Instant chosen) const {
  const auto is_opening = [&](const Record& record) {
    const auto own = record.stretch(zone_);
    return own &&
           (record.state == RecordState::vacant ||
            (record.state == RecordState::plain && (own->from == own->until || !seeks_vacancy_)));
  };
  for (const Source& source : records_.sources | std::views::reverse) {
    const auto found = std::ranges::find_if(source.records, [&](const Record& record) {
      return is_opening(record) && record.stretch(zone_).value().from == chosen;
    });
    if (found != source.records.end() && !source.call.writes()) {
      std::vector<const Record*> openings = {&*found};
      for (const Record& record : source.records) {
        if (is_opening(record) && record.state == found->state && !record.is_changed) {
          openings.push_back(&record);
        }
      }
      return openings;
    }
  }
  return {};
}

}  // namespace nowline::timeline
