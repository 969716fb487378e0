#pragma once

#include "nowline/clock.hpp"

namespace nowline::cli {

/// Gives the exit status: 0 for a result, 1 for a refusal or a finding, 2 for bad usage or input.
int run(int argc, char** argv, const Clock& clock);

}  // namespace nowline::cli
