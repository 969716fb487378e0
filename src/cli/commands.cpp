#include "cli/commands.hpp"

#include <algorithm>
#include <cstdio>
#include <limits>
#include <map>

#include <fmt/format.h>

#include "adapters/openapi.hpp"
#include "cli/arguments.hpp"
#include "cli/command_line.hpp"
#include "net/client.hpp"
#include "server/server.hpp"

namespace nowline::cli {
namespace {

int run_command(const std::string& name, Arguments& arguments, const Clock& clock) {
  Settings settings = load_settings(arguments.config, arguments.settings);
  // A server's own zone says nothing of its users'.
  if (!settings.zone && name != "serve") {
    settings.zone = Zone::of_machine();
  }
  // One client must not take the memory that all share.
  settings.policy.most_expressions = name == "serve" ? 200'000 : 0;
  ops::Service service(std::move(settings), clock);
  service.post = net::make_client({service.settings.ca_file,
                                   std::chrono::seconds(service.settings.upstream_seconds),
                                   service.settings.max_body()});
  if (name == "token") {
    return manage_tokens(service, arguments);
  }
  if (name == "serve") {
    if (!service.settings.acting_tenant.empty()) {
      throw Error(ErrorCode::invalid_setting,
                  "A server serves every tenant, each by its tokens. Leave `tenant` out.");
    }
    server::serve(service);
    return 0;
  }
  if (name == "openapi") {
    fmt::print("{}\n",
               adapters::openapi_document(adapters::operations(), arguments.fields["url"]).dump(2));
    return 0;
  }

  static const std::map<std::string_view, int (*)(ops::Service&, Arguments&)> own = {
      {"audit", list_records},  {"lint", lint_files},          {"inspect", inspect_files},
      {"ingest", ingest_files}, {"route-train", train_router}, {"probe", run_probe},
      {"demo", run_demo},       {"batch", run_batch},          {"mcp", run_mcp}};
  const auto command = own.find(name);
  ops::Service& tenant = service.known_tenant(service.settings.acting_tenant);
  return command != own.end() ? command->second(tenant, arguments)
                              : run_and_show(tenant, name, arguments);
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
