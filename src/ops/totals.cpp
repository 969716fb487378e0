#include "ops/totals.hpp"

#include <limits>
#include <set>

#include "settings/values.hpp"

namespace nowline::ops {
namespace {

void each_record(const audit::Selection& selection, const Context& context,
                 const std::function<void(const audit::Record&)>& use) {
  selection.each(context.service.store, std::numeric_limits<int>::max(),
                 [&use](const audit::Record& record) {
                   use(record);
                   return true;
                 });
}

void count_stop(Stops::Count& count, std::string_view name, const audit::Record& record,
                std::string_view tool) {
  const bool stands = std::ranges::any_of(record.findings, [tool](const shapes::Finding& one) {
    return one.tool == (tool == "-" ? "" : tool);
  });
  count.name = name;
  ++count.stopped;
  ++(stands ? (std::ranges::count(record.withheld, tool) > 0 ? count.withheld : count.delivered)
            : count.mended);
}

}  // namespace

Traffic::Result Traffic::run(Context& context) const {
  constexpr std::int64_t count = 48;
  const InstantRange kept = all && !period ? context.service.store.counted() : InstantRange();
  const InstantRange covered =
      kept.from ? kept : reading_of("period", period.value_or("past 24 hours"), context).instants;
  if (!covered.from) {
    throw Error(ErrorCode::invalid_request, "The period needs a start.");
  }

  // Counts are kept by the minute, so a bucket is a whole number of them.
  const Instant from = std::chrono::floor<std::chrono::minutes>(*covered.from);
  const auto length = std::max(covered.until.value_or(context.time.as_of()), from) - from;
  const auto step = std::chrono::ceil<std::chrono::minutes>(
      (length + Instant::duration(1)) / count + Instant::duration(1));
  const std::int64_t steps = length / step + 1;
  audit::Selection wanted = selection(context);
  // The last bucket may reach beyond the period.
  const Instant until = period && covered.until
                            ? std::chrono::ceil<std::chrono::minutes>(*covered.until)
                            : from + step * steps;
  wanted.filter.time = {from, until};

  Result result;
  const bool is_counted = wanted.is_only_of_time();
  for (const audit::Counts& counts :
       is_counted
           ? context.service.store.counts(wanted.filter.time, step, steps, wanted.filter.profile)
           : std::vector<audit::Counts>(steps)) {
    result.buckets.push_back({counts, from + step * std::ssize(result.buckets)});
  }
  if (!is_counted) {
    each_record(wanted, context, [&](const audit::Record& record) {
      result.buckets.at(std::min((record.as_of - from) / step, steps - 1)) += record.counts();
    });
  }
  return result;
}

Conversations::Result Conversations::run(Context& context) const {
  Result result;
  std::map<std::tuple<std::string, bool, std::string>, std::size_t> places;
  each_record(selection(context), context, [&](const audit::Record& record) {
    const std::string id = record.conversation.value_or(
        record.thread.empty() ? record.id : std::string(record.thread));
    const auto [place, is_new] =
        places.try_emplace({id, record.conversation.has_value(), record.profile}, places.size());
    if (is_new) {
      result.conversations.push_back({id, record.conversation.has_value(), record.profile,
                                      record.id, record.as_of, record.time_zone, record.model});
    }
    Conversation& own = result.conversations[place->second];
    ++own.requests;
    own.flagged += record.findings.empty() && record.retried_findings.empty() ? 0 : 1;
  });
  result.count = places.size();
  result.conversations.resize(std::min(
      result.count, static_cast<std::size_t>(within("limit", limit.value_or(100), 1, 10'000))));
  return result;
}

Stops::Result Stops::run(Context& context) const {
  Result result;
  std::map<std::string, Tool> tools;
  std::map<std::pair<std::string, std::string>, Count> codes;
  each_record(selection(context), context, [&](const audit::Record& record) {
    if (record.outcome != audit::Outcome::checked) {
      ++result.unchecked;
      return;
    }
    const bool was_retried = !record.retried_findings.empty();
    std::set<std::pair<std::string, std::string>> faults;
    std::set<std::string> at_fault;
    for (const shapes::Finding& finding :
         was_retried ? static_cast<const std::vector<shapes::Finding>&>(record.retried_findings)
                     : record.findings) {
      faults.emplace(*at_fault.insert(finding.tool.empty() ? "-" : std::string(finding.tool)).first,
                     finding.code);
    }
    std::set<std::string> called = at_fault;
    called.insert("-");
    std::ranges::transform(was_retried ? record.retried_calls : record.calls,
                           std::inserter(called, called.end()), &audit::Call::name);
    for (const std::string& name : called) {
      ++tools.try_emplace(name, Tool{{name}}).first->second.checked;
    }
    for (const std::string& name : at_fault) {
      count_stop(tools[name], name, record, name);
    }
    for (const auto& fault : faults) {
      count_stop(codes[fault], fault.second, record, fault.first);
    }
  });

  for (const auto& [fault, count] : codes) {
    tools[fault.first].codes.push_back(count);
  }
  std::ranges::copy(std::views::values(tools), std::back_inserter(result.tools));
  std::ranges::stable_sort(
      result.tools, {}, [](const Tool& one) { return std::pair(one.name == "-", -one.stopped); });
  return result;
}

}  // namespace nowline::ops
