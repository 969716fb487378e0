#pragma once

#include <optional>
#include <string>

#include "cli/arguments.hpp"

namespace nowline::cli {

/// Fills in the arguments and gives the command's name, or prints the help or version that was
/// asked for and gives nothing. With no command, the name is empty and the help goes to stderr.
/// Throws Error for bad usage.
std::optional<std::string> read_command_line(int argc, char** argv, Arguments& arguments);

}  // namespace nowline::cli
