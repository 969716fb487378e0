#include "cli/commands.hpp"

#include <algorithm>
#include <cstdio>
#include <limits>
#include <map>

#include <fmt/format.h>

#include "cli/batch.hpp"
#include "cli/command_line.hpp"
#include "cli/diagnose.hpp"
#include "cli/print.hpp"
#include "cli/retrieve.hpp"
#include "cli/trials.hpp"
#include "ops/openapi.hpp"
#include "ops/setting_values.hpp"
#include "server/client.hpp"
#include "server/server.hpp"

namespace nowline::cli {
namespace {

// Page by page, as JSON Lines, so that a log of any size can be exported. A limit of 0 is none.
int list_records(ops::Service& service, Arguments& arguments) {
  constexpr int page = 1000;
  constexpr int no_limit = std::numeric_limits<int>::max();
  int left = arguments.fields.contains("limit")
                 ? ops::number_from(arguments.fields["limit"], 0, no_limit)
                 : 50;
  for (left = left == 0 ? no_limit : left; left > 0; left -= page) {
    arguments.fields["limit"] = std::to_string(std::min(left, page));
    const ops::Result result = run_operation(service, "audit", arguments);
    if (arguments.json) {
      std::ranges::for_each(result.fields["records"],
                            [](const Json& record) { fmt::print("{}\n", to_text(record)); });
    } else if (!result.fields["records"].empty() || !arguments.fields.contains("before")) {
      fmt::print("{}", for_a_person("audit", result));
    }
    if (result.fields["next"].is_null()) {
      break;
    }
    arguments.fields["before"] = to_text(result.fields["next"]);
  }
  return 0;
}

int run_command(const std::string& name, Arguments& arguments, const Clock& clock) {
  ops::Settings settings = ops::load_settings(arguments.config, arguments.settings);
  if (!settings.zone) {
    settings.zone = name == "serve" ? Zone::utc() : Zone::of_machine();
  }
  ops::Service service(std::move(settings), clock);
  service.post = server::make_client(service.settings.server);
  static const std::map<std::string_view, void (*)(ops::Service&)> servers = {
      {"serve", [](ops::Service& own) { server::serve(own); }},
      {"batch", run_batch},
      {"mcp", run_mcp}};
  if (servers.contains(name)) {
    servers.at(name)(service);
    return 0;
  }

  if (name == "openapi") {
    fmt::print("{}\n", ops::openapi_document(arguments.fields["url"]).dump(2));
    return 0;
  }

  // These do more than run their operation once.
  static const std::map<std::string_view, int (*)(ops::Service&, Arguments&)> own = {
      {"audit", list_records},  {"lint", lint_files},          {"inspect", inspect_files},
      {"ingest", ingest_files}, {"route-train", train_router}, {"probe", run_probe},
      {"demo", run_demo}};
  const auto command = own.find(name);
  return command != own.end() ? command->second(service, arguments)
                              : show(name, run_operation(service, name, arguments), arguments);
}

int complain(bool json, const std::exception& error) {
  if (json) {
    fmt::print("{}\n", ops::error_text(error));
  }
  fmt::print(stderr, "nowline: {}\n", error.what());
  const auto* ours = dynamic_cast<const Error*>(&error);
  return ours != nullptr && ours->code() == ErrorCode::refused_value ? 1 : 2;
}

}  // namespace

int run(int argc, char** argv, const Clock& clock) {
  Arguments arguments;
  try {
    const std::optional<std::string> command = read_command_line(argc, argv, arguments);
    if (!command) {
      return 0;
    }
    return command->empty() ? 2 : run_command(*command, arguments, clock);
  } catch (const std::exception& error) {
    return complain(arguments.json, error);
  }
}

}  // namespace nowline::cli
