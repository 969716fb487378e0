#include "check/calls/calls.hpp"

#include <algorithm>

#include "check/stated.hpp"
#include "text/text.hpp"

namespace nowline::check {
namespace {

constexpr std::size_t most_calls = 64;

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

std::vector<Finding> findings_in(const Calling& calling) {
  std::vector<Finding> all;
  const auto add = [&all](const std::optional<Finding>& finding) {
    // One demand that a call misses is one finding.
    const bool is_repeated = finding && !all.empty() && all.back().code == finding->code &&
                             all.back().because.words == finding->because.words &&
                             finding->code != FindingCode::wrong_year;
    if (finding && !is_repeated) {
      all.push_back(*finding);
    }
    return finding.has_value();
  };
  add(check_possible(calling));
  for (const Timing& timing : calling.timings) {
    if (add(check_spelling(calling, timing))) {
      continue;
    }
    // Each end that is in the wrong year has to be mended.
    const bool starts_in_wrong_year = add(check_year(calling, timing, timing.start));
    if (add(check_year(calling, timing, timing.end)) || starts_in_wrong_year) {
      continue;
    }
    for (const auto step :
         {check_zone, check_day, check_clock, check_order, check_extent, check_past}) {
      if (add(step(calling, timing))) {
        break;
      }
    }
  }
  for (const timeline::Repeat& rule : calling.call.rules) {
    add(check_rule(calling, rule));
  }
  for (const Place& search : calling.call.searches) {
    add(check_search(calling, search));
  }
  for (const auto step : {check_counted, check_length, check_slot, check_once, check_texts}) {
    add(all.empty() ? step(calling) : std::nullopt);
  }
  return all;
}

}  // namespace

Calling::Calling(const Evidence& given, const Arguments& own,
                 std::span<const std::shared_ptr<const Arguments>> of_turn)
    : evidence(given),
      call(own),
      calls(of_turn),
      asked(given, &own),
      timings(timings_of(own, asked.wants(discourse::Intent::compares))) {
  const bool is_total = std::ranges::count(timings, Timing::Kind::total, &Timing::kind) > 0;
  for (const auto& one : calls) {
    const Arguments& other = *one;
    // To have looked at the right day is not to have booked it, or added it up.
    if (other.name == call.name || (!is_total && !(call.writes() && other.looks_up()))) {
      std::ranges::copy(timings_of(other, asked.wants(discourse::Intent::compares)),
                        std::back_inserter(peers));
    }
  }
}

bool Calling::is_only_one() const {
  return std::ranges::count(calls, call.name, &Arguments::name) == 1;
}

Finding mistimed(const Calling& calling, const Value& value, Instant right, Ground because) {
  const LocalTime local = calling.zone().at(right);
  const auto found = view_of(value, calling.zone()).days;
  const bool is_on_its_day =
      found.value().start == local.date ||
      std::chrono::abs(value.instant(calling.zone()).value() - right) < std::chrono::days(1);
  Finding finding = finding_at(
      is_on_its_day ? value.clock_place.value_or(value.place) : value.place,
      is_on_its_day ? FindingCode::wrong_time : FindingCode::wrong_day, std::move(because));
  finding.found = found;
  finding.expected = DateRange{local.date, local.date};
  finding.right = spelled_like(value, local.date,
                               is_on_its_day || !value.clock_place
                                   ? std::optional<int>(local.time_of_day.count())
                                   : std::nullopt,
                               calling.zone(), calling.evidence.context.as_of());
  return finding;
}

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
  std::vector<std::shared_ptr<const Arguments>> all;
  for (const Call& call : calls) {
    all.push_back(
        std::make_shared<const Arguments>(arguments_of(call, evidence.context, evidence.policy)));
  }
  std::ranges::move(evidence.calls_so_far(most_calls), std::back_inserter(all));

  // So many are a table of data, and no request.
  constexpr std::size_t most_times = 256;
  std::size_t times = 0;
  for (const auto& call : all) {
    times += call->values.size() + 8 * call->rules.size();
  }

  if (times > most_times ||
      std::ranges::any_of(std::span(all).first(calls.size()), &Arguments::is_cut)) {
    result.unchecked.insert("many_times");
  }

  for (std::size_t index = 0; index < calls.size() && times <= most_times; ++index) {
    if (calls[index].rules != nullptr && !calls[index].rules->is_checked) {
      continue;
    }
    const std::string_view source = calls[index].arguments;
    for (Finding& finding : findings_in({evidence, *all[index], all})) {
      finding.tool = calls[index].tool.empty() ? "tool" : calls[index].tool;
      finding.span = in_code_points(source, finding.span);
      result.findings.push_back(std::move(finding));
    }
    for (const Value& value : all[index]->values) {
      if (value.days) {
        result.dates.emplace_back(mention_of(value, evidence.context.zone())).span =
            in_code_points(source, value.place.bytes);
      }
    }
  }
  return result;
}

}  // namespace nowline::check
