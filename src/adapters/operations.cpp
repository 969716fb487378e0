#include "adapters/operations.hpp"

#include "adapters/tools.hpp"
#include "ops/calls.hpp"
#include "ops/memories.hpp"
#include "ops/prompts.hpp"
#include "ops/reading.hpp"
#include "ops/records.hpp"
#include "ops/searches.hpp"
#include "ops/times.hpp"
#include "ops/totals.hpp"
#include "ops/users.hpp"
#include "text/text.hpp"

namespace nowline::adapters {
namespace {

template <class... Requests>
std::vector<ops::Operation> list_of() {
  return {ops::Operation::of<Requests>()...};
}

// One that is not listed needs the most.
void require_scope(std::string_view operation, const ops::Caller& caller) {
  using enum ops::Scope;
  static const std::vector<std::pair<std::optional<ops::Scope>, std::vector<std::string_view>>>
      all = {
          {std::nullopt,
           text::split("now resolve scan read anchor convert between stamp age intent history lint "
                       "inspect template rerank filter route tools call_tool boundaries version",
                       ' ')},
          {call, {"prepare", "check"}},
          {read, text::split("audit replay recall search collections documents traffic timeline "
                             "conversations stops scenario",
                             ' ')},
          {write, {"remember", "forget", "ingest", "delete"}}};
  const auto found = std::ranges::find_if(
      all, [operation](const auto& one) { return std::ranges::count(one.second, operation) > 0; });
  if (const auto scope = found == all.end() ? admin : found->first) {
    caller.require(*scope);
  }
}

}  // namespace

std::span<const ops::Operation> operations() {
  using namespace ops;
  static const auto all =
      list_of<Now, Resolve, Scan, Read, Anchor, Convert, Between, Stamp, Prepare, Check, Audit,
              Replay, Remember, Recall, Forget, Age, Intent, History, Lint, Inspect, Template,
              Ingest, Search, Collections, Documents, Delete, Rerank, Filter, Route, Tools,
              CallTool, Boundaries, Traffic, Timeline, Conversations, Stops, Scenario, Version,
              ExportUser, EraseUser>();
  return all;
}

const ops::Operation& operation_named(std::string_view name) {
  const auto found = std::ranges::find(operations(), name, &ops::Operation::name);
  if (found == operations().end()) {
    throw Error(
        ErrorCode::unknown_operation,
        fmt::format("{} The operations are: {}.",
                    name.empty() ? "The field \"op\" must name an operation."
                                 : "There is no operation " + text::quoted(name) + '.',
                    fmt::join(std::views::transform(operations(), &ops::Operation::name), ", ")));
  }
  return *found;
}

ops::Result run(ops::Service& service, std::string_view request, std::string_view name,
                const ops::Caller& caller) {
  text::require_readable(request);
  const JsonDocument document(request);
  if (!document.root()) {
    throw Error(
        ErrorCode::invalid_request,
        fmt::format(
            R"({}A request is a JSON object, such as {{"op": "resolve", "text": "next week"}}.)",
            document.fault().empty() ? "" : "The request is not JSON. " + document.fault() + ' '));
  }
  const ops::Operation& operation =
      operation_named(name.empty() ? document.root()["op"].text() : name);
  require_scope(operation.name, caller);
  ops::Context context = operation.context_of(service, document.root(), caller);
  return operation.run(document.root(), context);
}

std::string run_if_stateless(ops::Service& service, std::string_view request) try {
  using namespace ops;
  static const auto stateless = list_of<Scan, Resolve, Read, Anchor, Convert, Between>();
  text::require_readable(request);
  const JsonDocument document(request);
  const auto found = std::ranges::find(stateless, document.root()["op"].text(), &Operation::name);
  if (found == stateless.end()) {
    return {};
  }
  Context context = found->context_of(service, document.root());
  return found->run(document.root(), context).json;
} catch (const std::exception&) {
  return {};
}

}  // namespace nowline::adapters
