#include "check/calls/calls.hpp"

#include <algorithm>

#include "check/calls/value_check.hpp"
#include "check/stated.hpp"
#include "text/text.hpp"

namespace nowline::check {
namespace {

using discourse::Cue;

constexpr std::size_t most_calls = 64;

// "The latest React advice 2024".
std::optional<Finding> check_search(const Calling& calling, const Place& search) {
  const Evidence& evidence = calling.evidence;
  const Date today = evidence.context.today();
  const auto& terms = calling.terms.all;
  const auto asked = std::ranges::find_if(terms, [](const Term& term) {
    return term.force == Term::Force::governs && !term.days.empty() && term.fact->relative &&
           term.is_users;
  });
  const bool wants_newest = evidence.asked_cues().has(Cue::newest);
  if ((!wants_newest && asked == terms.end()) || calling.terms.binding.compares()) {
    return std::nullopt;
  }
  std::optional<Finding> finding;
  const std::string& text = search.text;
  constexpr std::string_view digits = "0123456789";
  for (std::size_t begin = text.find_first_of(digits), end = 0; begin != text.npos;
       begin = text.find_first_of(digits, end)) {
    end = std::min(text.find_first_not_of(digits, begin), text.size());
    const auto is_attached = [&text](std::size_t byte) {
      return byte < text.size() &&
             (text::is_letter(text[byte]) || text[byte] == '-' || text[byte] == '.');
    };
    const int year = end - begin == 4 && !is_attached(begin - 1) && !is_attached(end)
                         ? static_cast<int>(text::integer(text.substr(begin, 4)).value_or(0))
                         : 0;
    constexpr int oldest_cutoff = 8;
    if (year < today.year() - oldest_cutoff || year > today.year() + oldest_cutoff) {
      continue;
    }
    // Amid other words it may be part of a name, as in "Visual Studio 2022 install".
    const std::size_t word = begin < 2 ? 0 : text.find_last_of(' ', begin - 2) + 1;
    const bool follows_name =
        begin >= 2 &&
        std::ranges::any_of(std::string_view(text).substr(word, begin - word),
                            [](char letter) { return letter >= 'A' && letter <= 'Z'; });
    const bool is_last = end + 3 >= text.size();
    if (!is_last && asked == terms.end() &&
        (follows_name || !discourse::gist_of(text).cues.has(Cue::newest))) {
      return std::nullopt;
    }
    const DateRange days{Date::first_of(year, 1), Date::first_of(year, 13) - 1};
    const bool was_said = std::ranges::any_of(terms, [&](const Term& term) {
      return std::ranges::any_of(term.days,
                                 [&](const DateRange& one) { return one.overlaps(days); });
    });
    // Early in a year, the latest is still the last one's.
    constexpr int early_days = 60;
    if (was_said || (asked == terms.end() && *days.end >= today - early_days) ||
        evidence.supplied().has(days)) {
      return std::nullopt;
    }
    const DateRange right = asked != terms.end() ? asked->days.front() : DateRange{today, today};
    const Place place = search.part({begin, end});
    finding = asked != terms.end() ? finding_at(place, FindingCode::wrong_year, asked->ground())
                                   : finding_at(place, FindingCode::stale_year, evidence.clock());
    finding->found = days;
    finding->expected = right;
    finding->right = std::to_string(right.start.value_or(today).year());
  }
  return finding;
}

Span in_code_points(std::string_view text, Span bytes) {
  const std::size_t begin = text::length(text.substr(0, bytes.begin));
  return {begin, begin + text::length(text.substr(bytes.begin, bytes.end - bytes.begin))};
}

Mention mention_of(const Value& value, const Zone& zone) {
  Mention mention;
  const auto instant = value.instant(zone);
  const DateRange days =
      instant ? DateRange{zone.at(*instant).date, zone.at(*instant).date} : value.days.value();
  mention.status = Status::resolved;
  mention.text = value.place.text;
  mention.kind = days.is_one_day() ? Kind::date : Kind::range;
  mention.reading = Reading{.kind = *mention.kind, .range = days};
  mention.bytes = value.place.bytes;
  return mention;
}

}  // namespace

Finding finding_at(const Place& place, FindingCode code, Ground because) {
  return {.code = code,
          .text = place.text,
          .span = place.bytes,
          .path = place.path,
          .because = std::move(because)};
}

std::string spelled_like(const Value& value, Date day, std::optional<int> clock, const Zone& zone,
                         Instant now) {
  if (!clock || !value.days || value.clock_place) {
    return clock ? clock_spelled(*clock) : day.iso();
  }
  const Instant at = zone.lookup(day, std::chrono::seconds(*clock)).earlier;
  if (value.delay_unit != 0 || value.unix_unit != 0) {
    return std::to_string((at - (value.delay_unit != 0 ? now : Instant())).count() /
                          std::max(value.delay_unit, value.unix_unit));
  }
  const std::string local = zone.at(at).iso();
  return value.zone ? local : local.substr(0, 19);
}

bool names_time(const Call& call, const TimeContext& context, const Policy& policy) {
  Arguments arguments = arguments_of(call, context, policy);
  std::erase_if(arguments.searches,
                [](const Place& search) { return search.text.find("20") == std::string::npos; });
  const auto may_have_date = [](const timeline::Leaf& leaf) {
    return leaf.place.text.find(' ') != std::string::npos && !leaf.key.all.has(Name::search) &&
           std::ranges::any_of(leaf.place.text, text::is_digit);
  };
  return (call.rules == nullptr || call.rules->is_checked) &&
         (!arguments.empty() || arguments.is_cut ||
          arguments.tool.has_any({Name::removes, Name::grants}) ||
          (!arguments.looks_up() && std::ranges::any_of(arguments.leaves, may_have_date)));
}

CheckResult check_calls(std::span<const Call> calls, const Evidence& evidence) {
  CheckResult result;
  if (calls.size() > most_calls) {
    calls = calls.first(most_calls);
    result.unchecked.insert("many_calls");
  }
  std::vector<Arguments> all;
  const std::span<const Call> earlier = evidence.calls_so_far;
  for (const auto some : {calls, earlier.last(std::min(earlier.size(), most_calls))}) {
    for (const Call& call : some) {
      all.push_back(arguments_of(call, evidence.context, evidence.policy));
    }
  }

  // So many are a table of data, and no request.
  constexpr std::size_t most_times = 256;
  std::size_t times = 0;
  for (const Arguments& call : all) {
    times += call.values.size() + 8 * call.rules.size();
  }

  if (times > most_times ||
      std::ranges::any_of(std::span(all).first(calls.size()), &Arguments::is_cut)) {
    result.unchecked.insert("many_times");
  }

  for (std::size_t index = 0; index < calls.size() && times <= most_times; ++index) {
    if (calls[index].rules != nullptr && !calls[index].rules->is_checked) {
      continue;
    }
    const Arguments& call = all[index];
    const Calling calling{evidence, Terms(evidence, &call), all};
    const std::string_view source = calls[index].arguments;
    const std::size_t found_before = result.findings.size();
    const auto add = [&](std::optional<Finding> finding) {
      if (finding) {
        finding->tool = calls[index].tool.empty() ? "tool" : calls[index].tool;
        finding->span = in_code_points(source, finding->span);
        // One demand that a call misses is one finding.
        const Finding* last =
            result.findings.size() > found_before ? &result.findings.back() : nullptr;
        const bool is_repeated =
            last != nullptr &&
            (last->span == finding->span ||
             (last->code == finding->code && last->because.words == finding->because.words &&
              finding->code != FindingCode::wrong_year));
        if (!is_repeated) {
          result.findings.push_back(*std::move(finding));
        }
      }
    };
    for (const Value& value : call.values) {
      add(ValueCheck(calling, call, value).run());
      if (value.days) {
        result.dates.emplace_back(mention_of(value, evidence.context.zone())).span =
            in_code_points(source, value.place.bytes);
      }
    }
    for (const Place& rule : call.rules) {
      add(check_rule(calling, call, rule));
    }
    for (const Place& search : call.searches) {
      add(check_search(calling, search));
    }
    for (const auto step : {check_counted, check_booking, check_once, check_texts}) {
      add(result.findings.size() == found_before ? step(calling, call) : std::nullopt);
    }
  }
  return result;
}

}  // namespace nowline::check
