#pragma once

#include "audit/record.hpp"
#include "settings/settings.hpp"

namespace nowline::call {

/// For a POST that looks like a request to a model, at a path that no protocol reads. `status` is
/// missing if the reply is not seen.
audit::Record record_of_unread(const Settings& settings, Instant received_at, std::string_view path,
                               std::optional<int> status);

}  // namespace nowline::call
