#include "retrieval/document.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "nowline/error.hpp"
#include "nowline/language.hpp"
#include "text/text.hpp"

namespace nowline::retrieval {
namespace {

[[noreturn]] void refuse(const std::string& message) {
  throw Error(ErrorCode::invalid_document, message);
}

std::string spelling_of(const Json& value) {
  return value.is_null() ? "" : to_plain_text(value);
}

// 9 to 11 digits are seconds, and 12 or 13 milliseconds. Shorter numbers are years or dates.
std::optional<Instant> unix_time(std::string_view spelled) {
  const std::string_view whole = spelled.substr(0, spelled.find('.'));
  const auto number = text::integer(whole);
  const std::string_view fraction = spelled.substr(std::min(whole.size() + 1, spelled.size()));
  if (!number || *number < 0 || whole.size() < 9 || whole.size() > 13 ||
      !std::ranges::all_of(fraction, text::is_digit)) {
    return std::nullopt;
  }
  const std::int64_t thousandths =
      text::integer((std::string(fraction) + "000").substr(0, 3)).value_or(0);
  return Instant(Instant::duration(whole.size() > 11 ? *number : *number * 1000 + thousandths));
}

// 2025060112, with perhaps minutes and seconds.
std::optional<std::string> packed_time(std::string_view digits) {
  const auto part = [digits](std::size_t at, std::size_t size) {
    return at < digits.size() ? text::integer(digits.substr(at, size)).value_or(99) : 0;
  };
  const bool fits = (digits.size() == 10 || digits.size() == 12 || digits.size() == 14) &&
                    std::ranges::all_of(digits, text::is_digit) && part(0, 4) >= 1990 &&
                    part(0, 4) < 2100 && part(8, 2) < 24 && part(10, 2) < 60 && part(12, 2) < 60;
  const auto day = fits ? Date::find(part(0, 4), part(4, 2), part(6, 2)) : std::nullopt;
  return day ? std::optional(fmt::format("{}T{:02}:{:02}:{:02}", day->iso(), part(8, 2),
                                         part(10, 2), part(12, 2)))
             : std::nullopt;
}

std::string field_of(const std::string& metadata, std::initializer_list<std::string_view> names) {
  const JsonDocument fields(metadata);
  for (const std::string_view name : names) {
    if (const std::string_view value = fields.root()[name].text(); !value.empty()) {
      return std::string(value);
    }
  }
  return {};
}

Dates read_dates(const Json& fields, const TimeContext& context, const Policy& policy) {
  const auto read = [&](const char* key, bool end) -> std::optional<Instant> {
    const Json value = fields.value(key, Json());
    try {
      return text::trim(spelling_of(value)).empty()
                 ? std::nullopt
                 : std::optional(read_time(value, end, context, policy));
    } catch (const Error& error) {
      refuse(fmt::format("Its {} {}", key, error.what()));
    }
  };

  const auto created_at = read("created_at", false);
  if (!created_at) {
    refuse("It has no created_at. Give the date on which it was written.");
  }
  const Dates dates{*created_at, read("valid_from", false).value_or(Instant::min()),
                    read("valid_until", true).value_or(Instant::max())};
  if (dates.valid_until <= dates.valid_from) {
    refuse("Its dates are reversed: valid_until is before valid_from.");
  }
  return dates;
}

std::size_t end_of_chunk(std::string_view text) {
  // About 300 tokens of English, or 500 characters of Chinese.
  constexpr std::size_t longest = 1500;
  const std::string_view most = text::prefix(text, longest);
  if (most.size() == text.size()) {
    return most.size();
  }
  for (const std::string_view mark : {"\n\n", "\n", ". ", "。", "；", "，", " "}) {
    if (const std::size_t last = most.rfind(mark);
        last != std::string_view::npos && last > longest / 3) {
      return last + mark.size();
    }
  }
  return most.size();
}

}  // namespace

Instant read_time(const Json& value, bool end, const TimeContext& context, const Policy& policy) {
  std::string spelled(text::trim(spelling_of(value)));
  if (const auto packed = packed_time(spelled)) {
    // As Unix seconds these are after 2033. Nothing has been written then, but it may expire then.
    if (end && spelled.size() == 10) {
      refuse(fmt::format("{} may be {} or Unix seconds. Write it as a date.", text::quoted(spelled),
                         *packed));
    }
    spelled = *packed;
  } else if (const auto instant = unix_time(spelled)) {
    return *instant;
  }
  if (spelled.size() == 5 && std::ranges::all_of(spelled, text::is_digit)) {
    refuse(text::quoted(spelled) +
           " looks like a spreadsheet's day number. Format the column as dates.");
  }

  const Resolution resolution = resolve(spelled, context, policy);
  if (!resolution.reading || !resolution.possible_times.empty()) {
    refuse(fmt::format(
        "{} is not one date. {}", text::quoted(spelled),
        resolution.possible_times.empty() ? resolution.reason : "It does not say am or pm."));
  }
  const InstantRange& instants = resolution.reading->instants;
  if ((resolution.relative && !resolution.used("two_digit_year")) || !instants.from) {
    refuse(text::quoted(spelled) +
           " depends on when it is read. Write a whole date, with its year.");
  }
  return end && resolution.kind != Kind::instant ? instants.until.value_or(Instant::max())
                                                 : *instants.from;
}

Passage read_document(const Json& fields, const TimeContext& context, const Policy& policy) {
  constexpr std::size_t longest_name = 1000;
  constexpr std::size_t largest_metadata = 16384;
  if (!fields.is_object()) {
    refuse("It must be an object with id, text and created_at.");
  }
  Passage document{.id = spelling_of(fields.value("id", Json())),
                   .text = spelling_of(fields.value("text", Json())),
                   .dates = read_dates(fields, context, policy),
                   .key = spelling_of(fields.value("key", Json()))};
  std::erase(document.text, '\r');
  if (document.id.empty() || document.id.size() > longest_name ||
      document.key.size() > longest_name) {
    refuse("It needs an id. That and its key have at most 1000 bytes.");
  }
  if (const Json vector = fields.value("vector", Json()); !vector.is_null()) {
    document.vector = read_vector(vector);
  }

  Json metadata = fields.value("metadata", Json());
  if (!metadata.is_null() && !metadata.is_object()) {
    refuse("Its metadata must be an object.");
  }
  static constexpr std::array<std::string_view, 8> own = {
      "id", "text", "created_at", "valid_from", "valid_until", "key", "vector", "metadata"};
  for (const auto& [name, value] : fields.get_ref<const Json::object_t&>()) {
    // A misspelt valid_until would keep an expired document in every search.
    const auto meant =
        name.size() > 6 ? text::nearest(name, {"valid_from", "valid_until"}) : std::nullopt;
    if ((meant && *meant != name) || name == "valid_to" || name == "expires_at") {
      refuse(fmt::format("Its field {} would be ignored. Name it {}, or put it in metadata.",
                         text::quoted(name), meant.value_or("valid_until")));
    }
    if (std::ranges::find(own, name) == own.end()) {
      metadata[name] = value;
    }
    if (metadata.size() > largest_metadata / std::string_view(R"("":0,)").size()) {
      break;  // Too large already, and each further field would cost more than the last.
    }
  }
  document.metadata = metadata.is_null() ? "{}" : to_text(metadata);
  if (document.metadata.size() > largest_metadata) {
    refuse("Its metadata is larger than the limit of 16 KB.");
  }
  return document;
}

std::string Passage::title() const {
  return details.title.empty() ? field_of(metadata, {"title"}) : std::string(details.title);
}

std::string Passage::url() const {
  return details.url.empty() ? field_of(metadata, {"url", "link"}) : std::string(details.url);
}

bool Passage::is_same(const Passage& other) const {
  return std::tie(text, dates, key, metadata, vector) ==
             std::tie(other.text, other.dates, other.key, other.metadata, other.vector) &&
         json::text_of(details) == json::text_of(other.details);
}

Date day_of(Instant instant, const Zone& of_collection, const Zone& zone) {
  const Date own = of_collection.at(instant).date;
  return of_collection.start_of(own) == instant ? own : zone.at(instant).date;
}

double dot(const Vector& one, const Vector& other) {
  return std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
}

Vector read_vector(const Json& numbers) {
  constexpr std::size_t most_dimensions = 8192;
  const bool is_list = numbers.is_array() && numbers.size() <= most_dimensions &&
                       std::ranges::all_of(numbers, &Json::is_number);
  Vector vector = is_list ? numbers.get<Vector>() : Vector();
  const double length = std::sqrt(dot(vector, vector));
  if (length == 0 || !std::isfinite(length)) {
    refuse("A vector is a list of 1 to 8192 numbers that are not all zero.");
  }
  for (float& number : vector) {
    number = static_cast<float>(number / length);
  }
  return vector;
}

std::vector<Passage> chunks_of(const Passage& document) {
  Passage chunk = document;
  chunk.text.clear();
  std::vector<Passage> chunks;
  for (std::string_view rest = text::trim(document.text); !rest.empty() || chunks.empty();
       ++chunk.chunk) {
    const std::size_t end = document.vector.empty() ? end_of_chunk(rest) : rest.size();
    chunks.emplace_back(chunk).text = text::trim(rest.substr(0, end));
    rest = text::trim(rest.substr(end));
  }
  return chunks;
}

}  // namespace nowline::retrieval
