#pragma once

#include <string>

#include <cctz/time_zone.h>

namespace nowline::zone_data {

/// For a name that `source` has as a zone. False if its file is missing.
bool load(const std::string& name, cctz::time_zone& zone);

}  // namespace nowline::zone_data
