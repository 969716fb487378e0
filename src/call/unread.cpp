#include "call/unread.hpp"

#include "conversation/protocols/batches.hpp"
#include "text/text.hpp"

namespace nowline::call {

audit::Record record_of_unread(const Settings& settings, Instant received_at, std::string_view path,
                               std::optional<int> status) {
  auto record = audit::Record::begin(
      received_at, {settings.now.value_or(received_at), settings.zone.value_or(Zone::utc())});
  record.outcome = audit::Outcome::unread;
  record.zone_from = settings.zone ? audit::ZoneSource::setting : audit::ZoneSource::unknown;
  record.profile = settings.profile;
  record.protocol = "unknown";
  record.status = status;
  record.policy = {"{}"};
  record.failures.push_back(
      conversation::BatchItems::may_be_at(path.substr(path.starts_with("/v1/") ? 3 : 0))
          ? "The batch went unread: only the gateway reads one, and only of a stated size up to "
            "max_body_mb."
          : fmt::format("The request went unread: nowline does not know the API at {}.",
                        text::quoted(path)));
  return record;
}

}  // namespace nowline::call
