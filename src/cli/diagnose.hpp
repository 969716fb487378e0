#pragma once

#include "cli/arguments.hpp"

// The commands that find faults in files. Each gives the exit status.
namespace nowline::cli {

int lint_files(ops::Service& service, Arguments& arguments);
int inspect_files(ops::Service& service, Arguments& arguments);

}  // namespace nowline::cli
