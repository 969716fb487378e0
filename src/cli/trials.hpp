#pragma once

#include "cli/arguments.hpp"

// The commands that hold conversations of their own, in a store that is thrown away afterwards.
// Each gives the exit status.
namespace nowline::cli {

int run_probe(ops::Service& service, Arguments& arguments);
int run_demo(ops::Service& service, Arguments& arguments);

}  // namespace nowline::cli
