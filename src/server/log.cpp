#include "server/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "json/splices.hpp"

namespace nowline::server {

Log::Log(const Clock& clock, const std::string& level)
    : clock_(clock),
      logger_(std::make_shared<spdlog::logger>("nowline",
                                               std::make_shared<spdlog::sinks::stderr_sink_mt>())) {
  logger_->set_level(spdlog::level::from_str(level));
  logger_->set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})",
                       spdlog::pattern_time_type::utc);
}

bool Log::wants(Level level) const {
  return logger_->should_log(static_cast<spdlog::level::level_enum>(level));
}

void Log::write(Level level, std::string_view event, Fields fields) const {
  if (!wants(level)) {
    return;
  }
  std::string line = R"("event":)" + json_string(event);
  for (const auto& [key, value] : fields) {
    line += ',' + json_string(key) + ':' + json_string(value);
  }
  // With the time given, spdlog reads no clock of its own.
  logger_->log(clock_.now(), {}, static_cast<spdlog::level::level_enum>(level), line);
}

}  // namespace nowline::server
