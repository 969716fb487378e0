#pragma once

#include <map>
#include <optional>

#include "ops/operations.hpp"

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

/// Runs an operation on the fields, with its text from stdin if that is missing or "-".
ops::Result run_operation(ops::Service& service, std::string_view name, Arguments& arguments,
                          const ops::Handler& instead = {});

/// Prints a result, and gives the exit status.
int show(std::string_view operation, const ops::Result& result, const Arguments& arguments);

}  // namespace nowline::cli
