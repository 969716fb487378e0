#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "nowline/clock.hpp"

namespace spdlog {
class logger;
}

namespace nowline::server {

/// One JSON object a line, on stderr. Any thread may write.
class Log {
 public:
  enum class Level { debug = 1, info, warning, error };
  using Fields = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  Log(const Clock& clock, const std::string& level);

  bool wants(Level level) const;
  void write(Level level, std::string_view event, Fields fields = {}) const;

 private:
  const Clock& clock_;
  std::shared_ptr<spdlog::logger> logger_;
};

}  // namespace nowline::server
