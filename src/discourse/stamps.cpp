#include "discourse/stamps.hpp"

#include <algorithm>
#include <set>

#include "discourse/form.hpp"
#include "discourse/names.hpp"
#include "text/text.hpp"

namespace nowline::discourse {
namespace {

constexpr std::size_t most_lines = 5;
constexpr std::size_t result_reach = std::size_t{16} << 10U;

// The words of the name before a value: "dueAt": …, start_time_ms=…, 创建时间：….
Key key_before(std::string_view text, std::size_t value) {
  constexpr std::size_t longest = 48;
  std::string_view name = text::suffix(text.substr(0, value), longest);
  const std::size_t end =
      name.ends_with("：") ? name.size() - 3 : name.find_last_not_of(" \"'\\:=>") + 1;
  if (name.substr(end).find_first_of(":=>\xEF") == std::string_view::npos) {
    return {};
  }
  name = name.substr(0, end);
  name.remove_prefix(name.find_last_of("\"'\\,{<\n&?;") + 1);
  return key_named(name);
}

Fact stamp(std::string_view text, Span bytes, Instant at, const Zone& zone) {
  Fact fact{.frame = Frame::quoted, .role = Role::standing, .is_in_other_zone = true};
  fact.status = Status::resolved;
  fact.kind = Kind::instant;
  fact.reading = language::Extent::of_instant(at, language::Unit::second, zone).reading(zone);
  fact.words = fact.text = text.substr(bytes.begin, bytes.end - bytes.begin);
  fact.bytes = bytes;
  return fact;
}

void add_unix_times(std::string_view text, const Zone& zone, std::vector<Fact>& facts) {
  const auto next = [text](std::size_t from, bool is_digit) {
    while (from < text.size() && text::is_digit(text[from]) != is_digit) {
      ++from;
    }
    return from;
  };
  for (std::size_t begin = next(0, true); begin < text.size();) {
    const std::size_t end = next(begin, false);
    const bool is_whole = end == text.size() || (!text::is_letter(text[end]) && text[end] != '-');
    // From 2001 to 2065.
    if ((end - begin == 10 || end - begin == 13) && (text[begin] == '1' || text[begin] == '2') &&
        is_whole) {
      const Key key = key_before(text, begin);
      const std::int64_t number = text::integer(text.substr(begin, end - begin)).value_or(0);
      if (key.head.has(Name::time) && !key.all.has(Name::other)) {
        facts.push_back(
            stamp(text, {begin, end},
                  Instant(Instant::duration(end - begin == 10 ? number * 1000 : number)), zone));
      }
    }
    begin = next(end, true);
  }
}

void add_written_times(std::string_view text, const TimeContext& context, const Policy& policy,
                       std::vector<Fact>& facts) {
  const Zone& zone = context.zone();
  for (const language::Phrase& phrase : language::phrases_in(text, policy)) {
    const language::TimeOfDay* time = time_of(phrase);
    if (time == nullptr || !time->clock || phrase.is_doubted) {
      continue;
    }
    const Key key = key_before(text, phrase.bytes.begin);
    // {"dateTime": "…", "timeZone": "UTC"}
    const std::string_view after = text.substr(phrase.bytes.end, 32);
    const bool is_utc =
        !names_zone(time) && (key.all.has(Name::universal) ||
                              after.substr(0, after.find('}')).find("\"UTC\"") != after.npos);
    const Resolution found =
        names_zone(time) || is_utc
            ? language::evaluate(*phrase.tree, phrase.root,
                                 {context.as_of(), is_utc ? Zone::utc() : zone}, policy)
                  .resolution
            : Resolution();
    if (!found.reading || found.relative || found.kind != Kind::instant) {
      continue;
    }
    const Instant at = found.reading->instants.from.value_or(Instant());
    const auto offset = zone.at(at).utc_offset;
    const bool is_local = time->utc_offset
                              ? std::chrono::minutes(*time->utc_offset) == offset
                              : (time->zones == zone.name() ||
                                 (offset.count() == 0 && (is_utc || time->zones == "UTC")));
    // A date with no time is often stored as midnight UTC.
    const bool is_only_day = key.head.has(Name::day) && Zone::utc().at(at).time_of_day.count() == 0;
    if (!is_local && !is_only_day) {
      facts.push_back(stamp(text, phrase.bytes, at, zone));
    }
  }
}

}  // namespace

std::vector<Fact> stamps_in(std::string_view result, const TimeContext& context,
                            const Policy& policy) {
  std::vector<Fact> facts;
  add_written_times(result, context, policy, facts);
  const auto written = std::ssize(facts);
  add_unix_times(result, context.zone(), facts);
  std::ranges::inplace_merge(facts, facts.begin() + written, {},
                             [](const Fact& fact) { return fact.bytes.begin; });
  return facts;
}

Understanding read_results(std::span<const std::string_view> results, const TimeContext& context,
                           const Policy& policy) {
  Understanding read;
  std::set<std::string> seen;
  std::set<std::chrono::seconds> offsets;
  std::size_t left = 4 * result_reach;
  for (const std::string_view result : results) {
    const std::string_view head = text::prefix(result, std::min(result_reach, left));
    left -= head.size();
    for (Fact& fact : stamps_in(head, context, policy)) {
      const bool may_be_cut = head.size() < result.size() && fact.bytes.end + 16 > head.size();
      if (may_be_cut || !seen.insert(fact.text).second) {
        continue;
      }
      if (read.facts.size() < most_lines) {
        read.facts.push_back(std::move(fact));
      } else {
        offsets.insert(
            context.zone().at(fact.reading.value().instants.from.value_or(Instant())).utc_offset);
      }
    }
  }
  if (offsets.size() == 1) {
    read.sums.emplace_back(Offset{*offsets.begin()});
  }
  return read;
}

}  // namespace nowline::discourse
