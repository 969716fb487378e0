#pragma once

#include <filesystem>

#include "adapters/operations.hpp"

namespace nowline::cli {

/// The command line, as it was typed.
struct Arguments {
  std::optional<std::filesystem::path> config;
  bool json = false;
  std::multimap<std::string, std::string> settings;
  std::map<std::string_view, std::string> fields;
  /// For a command that reads files.
  std::vector<std::string> paths;
};

/// An operation's fields as JSON, with its text from stdin if that is missing or "-".
std::string request_of(std::string_view operation, Arguments& arguments);

template <class Request>
Request request_of(Arguments& arguments) {
  const std::string fields = request_of(Request::about.name, arguments);
  json::require_fields(Request::about.name, JsonDocument(fields).root(),
                       json::schema_of<Request>().fields);
  return json::parse<Request>(fields);
}

/// These print a result, and give the exit status.
int show(const ops::Result& result, const Arguments& arguments);
int run_and_show(ops::Service& service, std::string_view operation, Arguments& arguments);

// The commands that do more than run one operation. Each gives the exit status.
int list_records(ops::Service& service, Arguments& arguments);
int lint_files(ops::Service& service, Arguments& arguments);
int inspect_files(ops::Service& service, Arguments& arguments);
int ingest_files(ops::Service& service, Arguments& arguments);
int train_router(ops::Service& service, Arguments& arguments);
int run_probe(ops::Service& service, Arguments& arguments);
int run_demo(ops::Service& service, Arguments& arguments);
int manage_tokens(ops::Service& service, Arguments& arguments);
int run_batch(ops::Service& service, Arguments& arguments);
int run_mcp(ops::Service& service, Arguments& arguments);

}  // namespace nowline::cli
