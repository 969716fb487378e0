#include "cli/command_line.hpp"

#include <algorithm>
#include <cstdio>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "text/text.hpp"
#include "time/zone_data.hpp"

namespace nowline::cli {
namespace {

using ops::Operation;

std::string examples(std::string_view lines) {
  return fmt::format("Examples:\n  {}", fmt::join(text::split(lines, '\n'), "\n  "));
}

void add_settings(CLI::App& app, Arguments& arguments, Setting::Group group,
                  const std::string& heading) {
  for (const Setting& setting : all_settings()) {
    if (setting.group != group) {
      continue;
    }
    const auto keep = [&arguments, &setting](const std::string& value) {
      arguments.settings.emplace(setting.key, value);
    };
    CLI::Option* option = setting.form == Setting::Form::on_off
                              ? app.add_flag(flag_for(setting.key))
                              : app.add_option(flag_for(setting.key))->type_name("VALUE");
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
  // The settings give what the last four would.
  for (const json::Schema& parameter :
       std::span(operation.parameters).first(operation.parameters.size() - 4)) {
    const std::string flag = flag_for(parameter.key);
    const auto keep = [&arguments, &parameter](const std::string& value) {
      arguments.fields[parameter.key] = value;
    };
    if (parameter.type == json::Type::boolean) {
      command->add_flag_callback(flag, [keep] { keep("true"); }, std::string(parameter.help));
      continue;
    }
    // A required field may be given by its place or by its name.
    const bool has_place = reads_files ? parameter.key == "collection"
                                       : parameter.required || parameter.key == "name" ||
                                             (operation.name == "check" && parameter.key == "text");
    command->add_option_function<std::string>(
        has_place ? fmt::format("{},{}", parameter.key, flag) : flag, keep,
        std::string(parameter.help));
  }
  if (reads_files) {
    command->add_option("paths", arguments.paths, "Files or folders");
  }
  if (operation.name == "ingest") {
    command->add_flag_callback(
        "--sync", [&arguments] { arguments.fields["sync"]; },
        "Remove the documents that have left these files and folders");
    command->add_option("--default-date", arguments.fields["default_date"],
                        "For pages with no date: git, mtime or a date");
  }
  if (operation.name == "prepare") {
    add_settings(*command, arguments, Setting::Group::gateway, "Gateway");
  }
}

void add_probe(CLI::App& app, Arguments& arguments) {
  CLI::App* probe = app.add_subcommand("probe", "Test a model's or an application's sense of time");
  probe->footer(examples("nowline probe --url https://api.openai.com/v1 --model gpt-4o-mini "
                         "--compare\nnowline probe --url http://127.0.0.1:8787/v1 --model "
                         "gpt-4o-mini --via gateway --junit probe.xml") +
                "\n\nThe API key is read from NOWLINE_PROBE_KEY.");
  auto& fields = arguments.fields;
  probe->add_option("--url", fields["base_url"], "The endpoint's base URL")->required();
  probe
      ->add_option_function<std::string>(
          "--model", [&fields](const std::string& name) { fields["model"] = name; },
          "The model to ask for")
      ->required();
  probe->add_option("--protocol",
                    fields["protocol_of_endpoint"] = conversation::Protocol::usual().name,
                    conversation::Protocol::choices());
  probe->add_option("--via", fields["via"] = "nowline",
                    "nowline in process, gateway by the as-of header, or direct by the endpoint's "
                    "own clock [nowline]");
  probe->add_flag_callback(
      "--compare", [&fields] { fields["compare"]; },
      "Set no date, a timestamp, a date and nowline side by side");
  probe->add_option("--scenarios", arguments.paths, "Files of your own scenarios");
  probe->add_flag_callback(
      "--only-own", [&fields] { fields["only_own"]; }, "Leave the built-in scenarios out");
  probe->add_option("--language", fields["language"], "Only en or zh");
  probe->add_option("--system", fields["system"], "A file with your system prompt");
  probe->add_option("--max-tokens", fields["max_tokens"] = "0", "The longest answer");
  probe->add_option("--report", fields["report"], "A file to write JSON to");
  probe->add_option("--junit", fields["junit"], "A file to write JUnit XML to");
}

void add_token(CLI::App& app, Arguments& arguments) {
  CLI::App* token = app.add_subcommand("token", "Create, list and revoke tenants' tokens");
  token->footer(
      examples("nowline token create --tenant acme --scopes call,read --label backend\n"
               "nowline token list\nnowline token revoke ID"));
  token->require_subcommand(1);
  auto& fields = arguments.fields;
  const auto add = [&](const std::string& action, const std::string& help) {
    return token->add_subcommand(action, help)->callback([&fields, action] {
      fields["action"] = action;
    });
  };
  CLI::App* create = add("create", "Print a new token for --tenant, once");
  create->add_option("--scopes", fields["scopes"] = "call",
                     "Of call, read, write, admin and watch [call]");
  create->add_option("--label", fields["token_label"], "What it is for");
  add("list", "List them, without their secrets");
  add("revoke", "Stop one from working")
      ->add_option("id", fields["token_id"], "As list gives it")
      ->required();
}

void group_commands(CLI::App& app) {
  constexpr std::array<std::pair<const char*, std::string_view>, 8> jobs = {{
      {"Serving", "serve demo mcp openapi batch version"},
      {"Reading times", "now resolve scan read anchor convert between"},
      {"Around a model call", "prepare check stamp template tools call_tool"},
      {"Memory", "remember recall forget age intent history"},
      {"Retrieval", "ingest search collections documents delete rerank filter route route-train"},
      {"The audit", "audit traffic conversations stops timeline replay"},
      {"Tenants and users", "token export_user erase_user"},
      {"Testing an application", "lint inspect probe scenario boundaries"},
  }};
  for (const auto& [job, names] : jobs) {
    for (const std::string_view name : text::split(names, ' ')) {
      app.get_subcommand(std::string(name))->group(job);
    }
  }
}

void describe(CLI::App& app, Arguments& arguments) {
  app.fallthrough();
  app.require_subcommand(0, 1);
  app.set_version_flag("--version", [] {
    return fmt::format("nowline " NOWLINE_VERSION "\ntzdata {}", zone_data::version());
  });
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
  for (const Operation& operation : adapters::operations()) {
    add_operation(app, operation, arguments);
  }
  app.add_subcommand("openapi", "Print the OpenAPI document of the HTTP API")
      ->footer(examples("nowline openapi http://nowline.internal:8787 > openapi.json"))
      ->add_option("url", arguments.fields["url"] = "http://127.0.0.1:8787",
                   "Where the server can be reached");
  add_probe(app, arguments);
  add_token(app, arguments);
  CLI::App* demo = app.add_subcommand(
      "demo", "Play a scripted conversation over midnight, and open the inspector on it");
  demo->footer(examples("nowline demo --tz Asia/Shanghai"));
  demo->add_option_function<std::string>(
      "--listen",
      [&arguments](const std::string& address) { arguments.settings.emplace("listen", address); },
      "The address and port [127.0.0.1:8787]");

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

  group_commands(app);
  app.footer(examples("nowline resolve \"next Friday\" --tz America/New_York\nnowline serve "
                      "--upstream https://api.openai.com/v1") +
             "\n\nEach setting comes from its flag, else NOWLINE_*, else the TOML file. Text comes "
             "from an\nargument or stdin. "
             "The exit status is 1 for a refusal or a finding, and 2 for bad input.");
}

}  // namespace

std::optional<std::string> read_command_line(int argc, char** argv, Arguments& arguments) {
  CLI::App app("The time layer for LLM applications.", "nowline");
  describe(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& success) {
    app.exit(success);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    arguments.json = app.count("--json") > 0;
    const auto given = app.get_subcommands();
    throw Error(ErrorCode::invalid_usage,
                fmt::format("{}. Put text with spaces in quotes, and see nowline {}--help.",
                            error.what(), given.empty() ? "" : given.front()->get_name() + ' '));
  }
  if (app.get_subcommands().empty()) {
    fmt::print(stderr, "{}", app.help());
    return "";
  }
  return app.get_subcommands().front()->get_name();
}

}  // namespace nowline::cli
