#include "http/post.hpp"

#include <algorithm>
#include <ctime>

#include "text/text.hpp"

namespace nowline::http {
namespace {

std::optional<std::time_t> date_in(std::string_view header) {
  std::tm fields{};
  return strptime(std::string(header).c_str(), "%a, %d %b %Y %H:%M:%S GMT", &fields) != nullptr
             ? std::optional(timegm(&fields))
             : std::nullopt;
}

}  // namespace

std::optional<std::chrono::milliseconds> Reply::retry_after() const {
  using std::chrono::milliseconds;
  constexpr std::int64_t day = 86'400;
  if (const auto count = text::integer(headers["retry-after-ms"])) {
    return milliseconds(std::max<std::int64_t>(*count, 0));
  }
  auto seconds = text::integer(headers["retry-after"]);
  // A date counts from the reply's own, so that neither clock has to be right.
  const auto until = date_in(headers["retry-after"]);
  if (const auto sent = date_in(headers["date"]); until && sent) {
    seconds = *until - *sent;
  }
  return seconds ? std::optional(milliseconds(1000 * std::clamp<std::int64_t>(*seconds, 0, day)))
                 : std::nullopt;
}

std::string joined(std::string_view base, std::string_view path) {
  const std::string_view start = base.substr(0, base.find('?'));
  return std::string(start.substr(0, start.find_last_not_of('/') + 1))
      .append(path)
      .append(base.substr(start.size()));
}

}  // namespace nowline::http
