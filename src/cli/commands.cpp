#include "cli/commands.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include "cli/batch.hpp"
#include "cli/diagnose.hpp"
#include "cli/print.hpp"
#include "cli/retrieve.hpp"
#include "ops/openapi.hpp"
#include "ops/setting_values.hpp"
#include "server/client.hpp"
#include "server/server.hpp"
#include "time/text.hpp"

namespace nowline::cli {
namespace {

using ops::Operation;
using ops::Parameter;
using ops::Setting;

std::string examples(std::string_view lines) {
  return fmt::format("Examples:\n  {}", fmt::join(text::split(lines, '\n'), "\n  "));
}

void add_settings(CLI::App& app, Arguments& arguments, Setting::Group group,
                  const std::string& heading) {
  for (const Setting& setting : ops::all_settings()) {
    if (setting.group != group) {
      continue;
    }
    const auto keep = [&arguments, &setting](const std::string& value) {
      arguments.settings.emplace(setting.key, value);
    };
    CLI::Option* option = setting.form == Setting::Form::on_off
                              ? app.add_flag(setting.flag())
                              : app.add_option(setting.flag())->type_name("VALUE");
    option->description(std::string(setting.help));
    option->each(keep)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)->group(heading);
  }
}

void add_operation(CLI::App& app, const Operation& operation, Arguments& arguments) {
  CLI::App* command =
      app.add_subcommand(std::string(operation.name), std::string(operation.summary));
  command->footer(
      examples(operation.examples) +
      "\n\n--now, --tz, --locale, --json and the other options of `nowline --help` work here too.");
  const bool reads_files =
      operation.name == "lint" || operation.name == "inspect" || operation.name == "ingest";
  for (const Parameter& parameter : operation.parameters) {
    std::string flag = "--" + std::string(parameter.name);
    std::ranges::replace(flag, '_', '-');
    const auto keep = [&arguments, &parameter](const std::string& value) {
      arguments.fields[parameter.name] = value;
    };
    if (parameter.type == Parameter::Type::boolean) {
      command->add_flag_callback(flag, [keep] { keep("true"); }, std::string(parameter.help));
      continue;
    }
    // A required field may be given by its place or by its name.
    const bool has_place = reads_files ? parameter.name == "collection"
                                       : parameter.required || parameter.name == "name";
    command->add_option_function<std::string>(
        has_place ? fmt::format("{},{}", parameter.name, flag) : flag, keep,
        std::string(parameter.help));
  }
  if (reads_files) {
    command->add_option("paths", arguments.paths, "Files or folders");
  }
  if (operation.name == "prepare") {
    add_settings(*command, arguments, Setting::Group::gateway, "Gateway");
  }
}

void describe(CLI::App& app, Arguments& arguments) {
  app.fallthrough();
  app.require_subcommand(0, 1);
  app.set_version_flag("--version", "nowline " NOWLINE_VERSION);
  app.add_flag("--json", arguments.json, "Print JSON");
  app.add_option_function<std::string>(
         "--config", [&arguments](const std::string& path) { arguments.config = path; },
         "A TOML file of settings")
      ->type_name("FILE");
  add_settings(app, arguments, Setting::Group::general, "Options");
  add_settings(app, arguments, Setting::Group::policy, "Policies");
  add_settings(app, arguments, Setting::Group::search, "Retrieval");

  CLI::App* serve = app.add_subcommand("serve", "Run the gateway");
  serve->footer(examples("nowline serve --upstream https://api.openai.com/v1 --tz Asia/Shanghai"));
  add_settings(*serve, arguments, Setting::Group::server, "Server");
  add_settings(*serve, arguments, Setting::Group::gateway, "Gateway");
  for (const Operation& operation : ops::operations()) {
    add_operation(app, operation, arguments);
  }
  app.add_subcommand("openapi", "Print the OpenAPI document of the HTTP API")
      ->footer(examples("nowline openapi http://nowline.internal:8787 > openapi.json"))
      ->add_option("url", arguments.fields["url"] = "http://127.0.0.1:8787",
                   "Where the server can be reached");
  CLI::App* mcp = app.add_subcommand("mcp", "Serve the time tools to an MCP client on stdio");
  mcp->footer(examples("nowline mcp --local-timezone Asia/Shanghai"));
  mcp->add_option_function<std::string>(
      "--local-timezone",
      [&arguments](const std::string& zone) { arguments.settings.emplace("tz", zone); },
      "The same as --tz");

  CLI::App* train =
      app.add_subcommand("route-train", "Fit a calibrated router to labelled questions");
  train->footer(examples("nowline route-train questions.jsonl --recall 0.95 --output router.txt"));
  train
      ->add_option("questions", arguments.fields["questions"],
                   "JSON Lines, each with text and time_dependent")
      ->required();
  train->add_option("--recall", arguments.fields["recall"] = "0.95",
                    "The share of time-dependent questions to retrieve for [0.95]");
  train->add_option("--output", arguments.fields["output"] = "router.txt",
                    "The file to write [router.txt]");

  CLI::App* batch = app.add_subcommand("batch", "Run operations from JSON Lines on stdin");
  batch->footer(examples(R"(echo '{"op": "resolve", "text": "next week"}' | nowline batch)"));
  add_settings(*batch, arguments, Setting::Group::gateway, "Gateway");

  app.footer(examples("nowline resolve \"next Friday\" --tz America/New_York\nnowline serve "
                      "--upstream https://api.openai.com/v1") +
             "\n\nEach setting comes from its flag, else NOWLINE_*, else the TOML file. Text comes "
             "from an\nargument or stdin. "
             "The exit status is 1 for a refusal or a finding, and 2 for bad input.");
}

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
      {"serve", server::serve}, {"batch", run_batch}, {"mcp", run_mcp}};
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
      {"audit", list_records},
      {"lint", lint_files},
      {"inspect", inspect_files},
      {"ingest", ingest_files},
      {"route-train", train_router}};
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
  CLI::App app("The time layer for LLM applications.", "nowline");
  try {
    describe(app, arguments);
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) {
      fmt::print(stderr, "{}", app.help());
      return 2;
    }
    return run_command(app.get_subcommands().front()->get_name(), arguments, clock);
  } catch (const CLI::Success& success) {
    return app.exit(success);
  } catch (const CLI::ParseError& error) {
    return complain(app.count("--json") > 0,
                    Error(ErrorCode::invalid_usage,
                          fmt::format("{}. Put text with spaces in quotes, and see nowline --help.",
                                      error.what())));
  } catch (const std::exception& error) {
    return complain(arguments.json, error);
  }
}

}  // namespace nowline::cli
