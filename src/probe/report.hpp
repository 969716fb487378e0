#pragma once

#include "probe/run.hpp"

namespace nowline::probe {

/// "midnight, en, Asia/Shanghai, turn 3".
std::string title_of(const Trial& trial);

/// A row for each scenario and a column for each strategy, and then their totals.
std::string table_of(const std::vector<Trial>& trials);
std::string json_of(const std::vector<Trial>& trials, bool ok);
std::string junit_of(const std::vector<Trial>& trials);

}  // namespace nowline::probe
