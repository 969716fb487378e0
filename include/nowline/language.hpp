#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nowline/context.hpp"
#include "nowline/policy.hpp"
#include "nowline/resolution.hpp"

// Time expressions in English and Chinese. Every function here is pure and may be called from any
// thread. Each throws Error if the text is not UTF-8 or is longer than max_text_bytes.
namespace nowline {

constexpr std::size_t max_text_bytes = std::size_t{64} << 20U;

/// Reads the whole text as one expression.
///
///   TimeContext context(parse_instant("2026-03-22T16:30:00Z"), Zone::parse("Asia/Shanghai"));
///   resolve("本周", context).reading->range;  // 2026-03-23 to 2026-03-29
Resolution resolve(std::string_view text, const TimeContext& context, const Policy& policy = {});

/// Finds the expressions in a text, in order. The time taken is linear in the text's length.
std::vector<Mention> scan(std::string_view text, const TimeContext& context,
                          const Policy& policy = {});

struct AnchoredText {
  std::string text;
  /// The ambiguous and unsupported expressions, which were left as they were.
  std::vector<Mention> unanchored;
};

/// Writes dates beside relative expressions, as of when the text was said. Anchoring the result
/// again, at any as-of, adds no second date.
///
///   anchor("I moved yesterday", context).text;  // "I moved yesterday (2026-03-22)"
AnchoredText anchor(std::string_view text, const TimeContext& context, const Policy& policy = {});

/// How far the start of one reading is from the start of another. Negative if it is earlier.
struct Distance {
  int days = 0;
  std::chrono::milliseconds exact{};
  /// Those after the first day, up to and including the second. Missing if no calendar says.
  std::optional<int> business_days;
  std::string business_days_reason;
};

/// Throws Error if either reading has an open start. `default_region` applies if the policy has no
/// region or locale.
Distance distance(const Reading& from, const Reading& to, const Policy& policy = {},
                  std::string_view default_region = {});

/// Whether the text has Chinese characters, at least as many of them as Latin words, and is not
/// Japanese.
bool is_chinese(std::string_view text);

}  // namespace nowline
