#include "check/claims.hpp"

#include <algorithm>

#include "check/cues.hpp"
#include "check/stated.hpp"
#include "discourse/anchored.hpp"
#include "text/text.hpp"

namespace nowline::check {
namespace {

// How many bytes may stand between "today" and its date.
constexpr std::size_t longest_link = 40;

// The words between two mentions, without the punctuation and emphasis around them.
std::string bare_words(std::string_view gap) {
  std::string words = folded(gap);
  for (const auto& [mark, plain] : {std::pair{"：", " "}, {"（", " "}, {"，", " "}}) {
    for (auto at = words.find(mark); at != std::string::npos; at = words.find(mark, at)) {
      words.replace(at, std::string_view(mark).size(), plain);
    }
  }
  std::erase_if(words, [](char character) {
    return std::string_view("*`\":=(,").find(character) != std::string_view::npos;
  });
  return std::string(text::trim(words));
}

// Words such as "today" or "this year", which mean one thing under any convention.
bool is_plainly_relative(const Mention& mention, const TimeContext& context) {
  if (!mention.reading || !mention.relative) {
    return false;
  }
  const bool is_now = mention.reading->range == DateRange{context.today(), context.today()};
  return mention.policies.empty() ||
         (mention.policies.size() == 1 &&
          (mention.used("week_start") || (is_now && mention.used("vague_window"))));
}

std::optional<DateRange> subject_before(std::string_view text, const Mention* previous,
                                        const Mention& stated, const TimeContext& context) {
  const std::size_t begin =
      std::max(previous != nullptr ? previous->bytes.end : 0,
               stated.bytes.begin - std::min(stated.bytes.begin, longest_link));
  const std::string_view gap = text.substr(begin, stated.bytes.begin - begin);
  const std::string words = bare_words(gap);

  if (previous != nullptr && previous->bytes.end == begin && previous->reading &&
      is_plainly_relative(*previous, context) && gap.find('\n') == std::string_view::npos) {
    const Reading& subject = *previous->reading;
    const std::vector<DateRange> ranges = ranges_of(stated);
    // "Today (March 5)" equates them, but "this week: March 3" lists what it holds.
    const bool bracketed =
        gap.find('(') != std::string_view::npos || gap.find("（") != std::string_view::npos;
    const bool days = subject.range.is_one_day() && !ranges.empty() && ranges.front().is_one_day();
    const bool is_label = gap.starts_with(':') || gap.starts_with("：");  // "Now: March 5".
    const bool in_apposition =
        words.empty() && (bracketed ? days == subject.range.is_one_day()
                                    : days && (subject.grain == Grain::day || is_label));
    // "It is now 2024", "we are currently in May".
    const bool places_now =
        (words.empty() || words == "in") && follows_cue(text, previous->bytes, "it_is");
    if (in_apposition || places_now || is_cue(words, "equates")) {
      return subject.range;
    }
  }

  std::string_view lead = words;
  lead.remove_suffix(lead.ends_with(" is") ? 3 : 0);
  const bool names_now = std::ranges::any_of(
      cues("names_now"), [lead](std::string_view cue) { return lead.ends_with(cue); });
  return names_now ? std::optional(DateRange{context.today(), context.today()}) : std::nullopt;
}

// "It's March 5 today."
std::optional<DateRange> subject_after(std::string_view text, const Mention& stated,
                                       const Mention* next, const TimeContext& context) {
  const bool said_next = next != nullptr && next->reading &&
                         next->bytes.begin == stated.bytes.end + 1 &&
                         is_plainly_relative(*next, context);
  return said_next && follows_cue(text, stated.bytes, "it_is") ? std::optional(next->reading->range)
                                                               : std::nullopt;
}

}  // namespace

std::optional<Weekday> weekday_claimed(std::string_view text, const Mention& date,
                                       const Mention& next) {
  constexpr std::size_t longest_verb = 24;
  const std::size_t gap = next.bytes.begin - date.bytes.end;
  if (gap > longest_verb || !is_cue(bare_words(text.substr(date.bytes.end, gap)), "falls_on")) {
    return std::nullopt;
  }
  // A bare weekday is the one kind of expression whose readings are a week apart.
  const std::vector<DateRange> readings = ranges_of(next);
  const bool is_weekday =
      readings.size() > 1 && readings[0].is_one_day() && readings[1].is_one_day() &&
      std::abs(readings[0].start.value_or(Date()) - readings[1].start.value_or(Date())) == 7;
  return is_weekday ? std::optional(readings[0].start.value_or(Date()).weekday()) : std::nullopt;
}

bool Claim::holds_for(const DateRange& range) const {
  return std::ranges::any_of(ranges_of(*stated),
                             [&range](const DateRange& said) { return said.overlaps(range); });
}

std::vector<Claim> claims_in(std::string_view text, const std::vector<Mention>& mentions,
                             const TimeContext& context) {
  std::vector<Claim> claims;
  const Mention* previous = nullptr;
  for (const Mention& mention : mentions) {
    const bool is_statement = !ranges_of(mention).empty() &&
                              !is_plainly_relative(mention, context) &&
                              !mention.used("vague_window");
    auto subject = is_statement ? subject_before(text, previous, mention, context) : std::nullopt;
    Span bytes = mention.bytes;
    if (subject && previous != nullptr && is_plainly_relative(*previous, context) &&
        bytes.begin - previous->bytes.end <= longest_link) {
      bytes.begin = previous->bytes.begin;
    }
    if (is_statement && !subject && &mention != &mentions.back()) {
      subject = subject_after(text, mention, &mention + 1, context);
      bytes.end = (&mention + 1)->bytes.end;
    }
    if (subject && !has_cue(sentence_around(text, mention.bytes), "supposes")) {
      claims.push_back({&mention, *subject, bytes});
    }
    previous = &mention;
  }
  return claims;
}

bool is_marked_as_past(std::string_view text, const Claim& claim) {
  const std::string_view rest = text::trim(text.substr(claim.bytes.end, 40));
  return std::ranges::any_of(cues("marks_past"),
                             [rest](std::string_view mark) { return rest.starts_with(mark); });
}

std::vector<Claim> claims_of_now(std::string_view text, const std::vector<Mention>& mentions,
                                 const TimeContext& context) {
  std::vector<Claim> claims = claims_in(text, mentions, context);
  std::erase_if(claims, [&](const Claim& claim) {
    const bool is_anchor =
        claim.stated != mentions.data() && discourse::is_anchored(text, claim.stated[-1].bytes.end);
    return is_anchor || is_marked_as_past(text, claim) ||
           !claim.truth.contains({context.today(), context.today()});
  });
  return claims;
}

std::optional<Claim> stale_claim(std::string_view text, const std::vector<Mention>& mentions,
                                 const TimeContext& context) {
  std::optional<Claim> last;
  for (const Claim& claim : claims_of_now(text, mentions, context)) {
    last = claim.is_true() ? last : claim;
  }
  return last;
}

std::string stale_today_in(std::string_view text, const TimeContext& context,
                           const Policy& policy) {
  const std::vector<Mention> mentions = scan(text, context, policy);
  const auto claim = stale_claim(text, mentions, context);
  return claim ? claim->stated->text : "";
}

PromptTime time_in_prompt(std::string_view text, const std::vector<Mention>& mentions,
                          const TimeContext& context) {
  const DateRange today{context.today(), context.today()};
  const Date utc_date = Zone::utc().at(context.as_of()).date;
  const std::vector<Claim> claims = claims_of_now(text, mentions, context);

  PromptTime found;
  auto claim = claims.begin();
  for (const Mention& mention : mentions) {
    const bool claimed = claim != claims.end() && claim->stated == &mention;
    const bool is_now = claimed && claim->truth == today;
    if (is_now && !claim->is_true() && mention.text != utc_date.iso()) {
      found.stale_today = mention.text;
    }
    claim += claimed ? 1 : 0;

    // A timestamp is a reading of the clock if it says so, or if it has this very minute in some
    // zone.
    const bool timed = mention.kind == Kind::instant || !mention.possible_times.empty();
    const auto from = mention.reading ? mention.reading->instants.from : std::nullopt;
    const auto away = from && !mention.relative ? std::chrono::abs(*from - context.as_of())
                                                : std::chrono::hours(99);
    const bool ticks =
        mention.reading && mention.reading->grain == Grain::second &&
        away < std::chrono::hours(27) &&
        (away + std::chrono::minutes(1)) % std::chrono::minutes(15) <= std::chrono::minutes(2);
    if (timed && (is_now || ticks)) {
      found.clock_bytes.push_back(mention.bytes);
    }
  }
  return found;
}

}  // namespace nowline::check
