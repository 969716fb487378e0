#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Streams that are not server-sent events become those on their way in, and what they were on their
// way out. An event that nothing has changed goes out as the bytes that it came as.
namespace nowline::conversation {

enum class Framing : std::uint8_t {
  events,
  /// A JSON text on each line.
  lines,
  /// AWS's binary messages. An event's data is {"TYPE": payload}.
  aws_events,
  /// The same messages, each with a model's own event in Base64.
  aws_chunks,
};

class Unframer {
 public:
  explicit Unframer(Framing framing) : framing_(framing) {}

  /// Gives the events that are now whole. What cannot be read becomes one with no data.
  std::string add(std::string_view bytes, bool is_last);

 private:
  std::size_t size_of_frame(std::string_view bytes);

  Framing framing_;
  std::string begun_;
  /// How much of that has no line's end.
  std::size_t searched_ = 0;
  bool is_lost_ = false;
};

/// From whole events.
std::string framed(Framing framing, std::string_view events);

}  // namespace nowline::conversation
