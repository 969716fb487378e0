#include "cli/commands.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include "cli/batch.hpp"
#include "cli/print.hpp"
#include "language/lexer/character.hpp"
#include "nowline/language.hpp"
#include "ops/setting_values.hpp"
#include "server/server.hpp"
#include "time/text.hpp"

namespace nowline::cli {
namespace {

using ops::Operation;
using ops::Parameter;
using ops::Setting;

struct Arguments {
  std::optional<std::filesystem::path> config;
  bool json = false;
  std::multimap<std::string, std::string> settings;
  std::map<std::string_view, std::string> fields;
};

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
  for (const Parameter& parameter : operation.parameters) {
    // A required field may be given by its place or by its name.
    const std::string names = fmt::format(
        "{}--{}", parameter.required ? std::string(parameter.name) + "," : "", parameter.name);
    command->add_option_function<std::string>(
        names,
        [&arguments, &parameter](const std::string& value) {
          arguments.fields[parameter.name] = value;
        },
        std::string(parameter.help));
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

  CLI::App* serve = app.add_subcommand("serve", "Run the gateway");
  serve->footer(examples("nowline serve --upstream https://api.openai.com/v1 --tz Asia/Shanghai"));
  add_settings(*serve, arguments, Setting::Group::server, "Server");
  add_settings(*serve, arguments, Setting::Group::gateway, "Gateway");
  for (const Operation& operation : ops::operations()) {
    add_operation(app, operation, arguments);
  }
  CLI::App* batch = app.add_subcommand("batch", "Run operations from JSON Lines on stdin");
  batch->footer(examples(R"(echo '{"op": "resolve", "text": "next week"}' | nowline batch)"));
  add_settings(*batch, arguments, Setting::Group::gateway, "Gateway");

  app.footer(examples("nowline resolve \"next Friday\" --tz America/New_York\nnowline serve "
                      "--upstream https://api.openai.com/v1") +
             "\n\nEach setting comes from its flag, else NOWLINE_*, else the TOML file. Text comes "
             "from an\nargument or stdin. "
             "The exit status is 1 for a refusal or a finding, and 2 for bad input.");
}

std::string read_stdin() {
  std::string text;
  std::array<char, 65536> buffer{};
  for (std::size_t size = 0; text.size() <= max_text_bytes &&
                             (size = std::fread(buffer.data(), 1, buffer.size(), stdin)) > 0;) {
    text.append(buffer.data(), size);
  }
  return std::string(text::without_byte_order_mark(text));
}

std::string field_json(const Parameter& parameter, const std::string& value) {
  language::require_readable(value);
  if (parameter.type == Parameter::Type::integer) {
    return std::to_string(ops::number_from(value, 0, std::numeric_limits<int>::max()));
  }
  const bool is_json = parameter.type == Parameter::Type::document ||
                       (parameter.type == Parameter::Type::range && value.starts_with('{'));
  if (is_json && !conversation::JsonDocument(value).root()) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("The {} must be a JSON object, and {} is not one.", parameter.name,
                            text::quoted(value)));
  }
  return is_json ? value : conversation::json_string(value);
}

ops::Result run_operation(ops::Service& service, const Operation& operation, Arguments& arguments) {
  if (!operation.parameters.empty() && operation.parameters.front().required) {
    const std::string_view first = operation.parameters.front().name;
    if (arguments.fields.contains(first) ? arguments.fields[first] == "-"
                                         : isatty(STDIN_FILENO) == 0) {
      arguments.fields[first] = read_stdin();
    }
  }
  std::vector<std::string> fields;
  for (const Parameter& parameter : operation.parameters) {
    if (const auto given = arguments.fields.find(parameter.name); given != arguments.fields.end()) {
      fields.push_back(
          fmt::format("\"{}\":{}", parameter.name, field_json(parameter, given->second)));
    }
  }
  return ops::run(service, fmt::format("{{{}}}", fmt::join(fields, ",")), operation.name);
}

// Page by page, as JSON Lines, so that a log of any size can be exported. A limit of 0 is none.
void list_records(ops::Service& service, const Operation& operation, Arguments& arguments) {
  constexpr int page = 1000;
  constexpr int no_limit = std::numeric_limits<int>::max();
  int left = arguments.fields.contains("limit")
                 ? ops::number_from(arguments.fields["limit"], 0, no_limit)
                 : 50;
  for (left = left == 0 ? no_limit : left; left > 0; left -= page) {
    arguments.fields["limit"] = std::to_string(std::min(left, page));
    const ops::Result result = run_operation(service, operation, arguments);
    if (arguments.json) {
      std::ranges::for_each(result.fields["records"],
                            [](const Json& record) { fmt::print("{}\n", to_text(record)); });
    } else if (!result.fields["records"].empty() || !arguments.fields.contains("before")) {
      fmt::print("{}", for_a_person(operation.name, result));
    }
    if (result.fields["next"].is_null()) {
      return;
    }
    arguments.fields["before"] = to_text(result.fields["next"]);
  }
}

int run_command(const std::string& name, Arguments& arguments, const Clock& clock) {
  ops::Settings settings = ops::load_settings(arguments.config, arguments.settings);
  if (!settings.zone) {
    settings.zone = name == "serve" ? Zone::utc() : Zone::of_machine();
  }
  ops::Service service(std::move(settings), clock);
  if (name == "serve" || name == "batch") {
    (name == "serve" ? server::serve : run_batch)(service);
    return 0;
  }

  const Operation& operation = *std::ranges::find(ops::operations(), name, &Operation::name);
  if (name == "audit") {
    list_records(service, operation, arguments);
    return 0;
  }
  const ops::Result result = run_operation(service, operation, arguments);
  fmt::print("{}", arguments.json ? result.text() + '\n' : for_a_person(name, result));
  if (!arguments.json && name == "prepare") {
    fmt::print(stderr, "id {}\n", result.fields["id"].get<std::string>());
    for (const Json& failure : result.fields.value("failures", Json::array())) {
      fmt::print(stderr, "nowline: {}\n", failure.get<std::string>());
    }
  }
  return result.negative ? 1 : 0;
}

int complain(bool json, std::string_view code, std::string_view message) {
  if (json) {
    fmt::print("{}\n", ops::error_text(code, message));
  }
  fmt::print(stderr, "nowline: {}\n", message);
  return 2;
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
    return complain(
        app.count("--json") > 0, "invalid_usage",
        fmt::format("{}. Put text with spaces in quotes, and see nowline --help.", error.what()));
  } catch (const Error& error) {
    return complain(arguments.json, name_of(error.code()), error.what());
  } catch (const std::exception& error) {
    return complain(arguments.json, "internal_error", error.what());
  }
}

}  // namespace nowline::cli
