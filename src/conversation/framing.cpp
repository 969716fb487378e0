#include "conversation/framing.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>
#include <zlib.h>

#include "conversation/event_stream.hpp"
#include "json/quote.hpp"
#include "json/view.hpp"
#include "nowline/error.hpp"
#include "text/base64.hpp"
#include "text/text.hpp"

namespace nowline::conversation {
namespace {

constexpr std::string_view original_field = "frame: ";
constexpr std::size_t largest_frame = std::size_t{24} << 20U;
// A message is its size, that of its headers, their checksum, headers, payload and a checksum.
constexpr std::size_t prelude_bytes = 12;
constexpr std::size_t checksum_bytes = 4;
constexpr char string_header = 7;

std::size_t big_endian(std::string_view bytes) {
  std::size_t number = 0;
  for (const char byte : bytes) {
    number = number << 8U | static_cast<unsigned char>(byte);
  }
  return number;
}

void append_big_endian(std::string& bytes, std::size_t number, unsigned size) {
  while (size-- > 0) {
    bytes += static_cast<char>(number >> (8 * size));
  }
}

std::size_t checksum_of(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::map<std::string_view, std::string_view> headers_in(std::string_view bytes) {
  // By type. The two whose size varies give it first.
  constexpr std::array<std::size_t, 10> sizes = {0, 0, 1, 2, 4, 8, 0, 0, 8, 16};
  const auto take = [&bytes](std::size_t size) {
    const std::string_view taken = bytes.substr(0, size);
    bytes.remove_prefix(taken.size());
    return taken;
  };
  std::map<std::string_view, std::string_view> headers;
  while (!bytes.empty()) {
    const std::string_view name = take(big_endian(take(1)));
    const std::size_t type = std::min(big_endian(take(1)), sizes.size() - 1);
    headers[name] = take(type == 6 || type == string_header ? big_endian(take(2)) : sizes.at(type));
  }
  return headers;
}

std::string data_in_message(Framing framing, std::string_view message) try {
  constexpr std::size_t overhead = prelude_bytes + checksum_bytes;
  const std::string_view checked =
      message.substr(0, std::max(message.size(), overhead) - checksum_bytes);
  if (message.size() < overhead ||
      checksum_of(checked) != big_endian(message.substr(checked.size()))) {
    return {};
  }
  const std::string_view inner = checked.substr(prelude_bytes);
  const std::size_t size = std::min(big_endian(message.substr(4, 4)), inner.size());
  auto headers = headers_in(inner.substr(0, size));
  if (headers[":message-type"] != "event") {
    const std::string_view type =
        headers[headers.contains(":exception-type") ? ":exception-type" : ":error-code"];
    return fmt::format(R"({{"type":"error","error":{{"type":{}}}}})", json_string(type));
  }
  return framing == Framing::aws_chunks
             ? text::from_base64(JsonDocument(inner.substr(size)).root()["bytes"].text())
             : fmt::format("{{{}:{}}}", json_string(headers[":event-type"]), inner.substr(size));
} catch (const Error&) {
  return {};
}

std::string data_in_frame(Framing framing, std::string_view frame) {
  std::string data =
      framing == Framing::lines ? std::string(frame) : data_in_message(framing, frame);
  // Within JSON they can only be spaces.
  std::ranges::replace_if(data, [](char byte) { return byte == '\n' || byte == '\r'; }, ' ');
  return std::string(text::trim(data));
}

std::string message_of(std::string_view type, std::string_view payload) {
  std::string headers;
  for (const auto& [name, value] :
       {std::pair<std::string_view, std::string_view>(":event-type", type),
        {":content-type", "application/json"},
        {":message-type", "event"}}) {
    append_big_endian(headers, name.size(), 1);
    headers.append(name) += string_header;
    append_big_endian(headers, value.size(), 2);
    headers += value;
  }
  std::string message;
  append_big_endian(message, prelude_bytes + headers.size() + payload.size() + checksum_bytes, 4);
  append_big_endian(message, headers.size(), 4);
  append_big_endian(message, checksum_of(message), 4);
  append_big_endian(message, checksum_of(message.append(headers).append(payload)), 4);
  return message;
}

std::string frame_of(Framing framing, std::string_view data) {
  if (framing == Framing::lines) {
    return std::string(data) + '\n';
  }
  if (framing == Framing::aws_chunks) {
    return message_of("chunk", fmt::format(R"({{"bytes":"{}"}})", text::to_base64(data)));
  }
  const JsonDocument document(data);
  return message_of(document.root().front().key(), document.root().front().raw());
}

}  // namespace

// 0 if it is not whole yet.
std::size_t Unframer::size_of_frame(std::string_view bytes) {
  if (framing_ == Framing::lines) {
    const std::size_t end = bytes.find('\n', searched_);
    searched_ = end == bytes.npos ? bytes.size() : 0;
    is_lost_ = end == bytes.npos && bytes.size() > largest_frame;
    return end + 1;
  }
  if (bytes.size() < prelude_bytes) {
    return 0;
  }
  const std::size_t size = big_endian(bytes.substr(0, 4));
  is_lost_ = checksum_of(bytes.substr(0, 8)) != big_endian(bytes.substr(8, 4)) ||
             size < prelude_bytes || size > largest_frame;
  return is_lost_ || size > bytes.size() ? 0 : size;
}

std::string Unframer::add(std::string_view bytes, bool is_last) {
  std::string events;
  std::string_view rest = begun_.append(bytes);
  while (!rest.empty()) {
    const std::size_t whole = is_lost_ ? 0 : size_of_frame(rest);
    if (whole == 0 && !is_lost_ && !is_last) {
      break;
    }
    const std::string_view frame = whole == 0 ? rest : rest.substr(0, whole);
    const std::string data = is_lost_ ? "" : data_in_frame(framing_, frame);
    events += fmt::format("{}{}\n{}{}{}\n", original_field, text::to_base64(frame),
                          data.empty() ? "" : "data: ", data, data.empty() ? "" : "\n");
    rest.remove_prefix(frame.size());
  }
  begun_.erase(0, begun_.size() - rest.size());
  return events;
}

std::string framed(Framing framing, std::string_view events) {
  EventSplitter splitter;
  splitter.add(events);
  std::string frames;
  while (const std::optional<std::string> event = splitter.next()) {
    const std::string_view first_line = std::string_view(*event).substr(0, event->find('\n'));
    const std::string original = first_line.starts_with(original_field)
                                     ? text::from_base64(first_line.substr(original_field.size()))
                                     : "";
    const std::string_view data = data_of(*event);
    frames += data.empty() || data == data_in_frame(framing, original) ? original
                                                                       : frame_of(framing, data);
  }
  return frames;
}

}  // namespace nowline::conversation
