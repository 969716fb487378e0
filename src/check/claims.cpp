#include "check/claims.hpp"

#include <algorithm>
#include <ranges>

#include "check/stated.hpp"
#include "discourse/anchored.hpp"
#include "language/identify.hpp"
#include "text/sentences.hpp"
#include "text/text.hpp"

namespace nowline::check {
namespace {

// How many bytes may stand between "today" and its date.
constexpr std::size_t longest_link = 40;

using discourse::Cue;
using discourse::Cues;
using discourse::Gist;
using discourse::gist_of;

// "It is", "we're" or "it's still", right before a mention.
bool follows_it_is(std::string_view text, Span bytes) {
  std::vector<Cues> words = gist_of(text::suffix(text.substr(0, bytes.begin), 24),
                                    language::identify_near(text, bytes.begin))
                                .words;
  if (!words.empty() && words.back().has(Cue::plain) && !words.back().has(Cue::pronoun)) {
    words.pop_back();
  }
  const Cues last = words.empty() ? Cues() : words.back();
  return (last.has(Cue::subject) && last.has(Cue::present)) ||
         (last.has(Cue::copula) && words.size() > 1 &&
          words.end()[-2].has_any({Cue::pronoun, Cue::subject}));
}

// "The current date is", "system_time=": the present, with no time word that the scanner reads.
bool names_now(const Gist& gap) {
  bool has_noun = false;
  for (const Cues word : std::views::reverse(gap.words)) {
    if (has_noun && word.has_any({Cue::last, Cue::here})) {
      return true;
    }
    has_noun = has_noun || word.has(Cue::clock);
    if (!word.has_any({Cue::clock, Cue::copula}) && !(has_noun && word.has(Cue::joins))) {
      return false;
    }
  }
  return false;
}

// "If today is…", "she wrote that today was…".
bool is_supposed(std::string_view text, Span bytes) {
  return std::ranges::any_of(
      gist_of(text::sentence_around(text, bytes.begin, bytes.end),
              language::identify_near(text, bytes.begin))
          .words,
      [](Cues word) {
        return word.has_any({Cue::supposes, Cue::condition, Cue::example}) ||
               (word.has(Cue::said) && word.has_any({Cue::past, Cue::participle, Cue::inflected}));
      });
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

bool is_present(const Mention& mention, const TimeContext& context) {
  return mention.reading && mention.relative && mention.reading->instants.from &&
         std::chrono::abs(*mention.reading->instants.from - context.as_of()) <
             std::chrono::minutes(1);
}

std::optional<DateRange> subject_before(std::string_view text, const Mention* previous,
                                        const Mention& stated, const TimeContext& context) {
  const std::size_t begin = previous != nullptr ? previous->bytes.end : 0;
  const std::string_view gap =
      text::suffix(text.substr(begin, stated.bytes.begin - begin), longest_link);
  const Language& language = language::identify_near(text, stated.bytes.begin);
  const Gist words = gist_of(gap, language);
  const bool is_bare = words.words.empty() &&
                       gap.find_first_of(".;|-!?") == std::string_view::npos &&
                       gap.find("。") == std::string_view::npos;

  if (previous != nullptr && stated.bytes.begin - begin <= longest_link && previous->reading &&
      is_plainly_relative(*previous, context) && gap.find('\n') == std::string_view::npos) {
    Reading subject = *previous->reading;
    subject.range.end =
        subject.range.end ? subject.range.end : subject.range.start;  // "Since today is…".
    const std::vector<DateRange> ranges = ranges_of(stated);
    // "Today (March 5)" equates them, but "this week: March 3" lists what it holds.
    const bool bracketed =
        gap.find('(') != std::string_view::npos || gap.find("（") != std::string_view::npos;
    const bool days = subject.range.is_one_day() && !ranges.empty() && ranges.front().is_one_day();
    const bool is_label = gap.starts_with(':') || gap.starts_with("：");  // "Now: March 5".
    const bool in_apposition = is_bare && !stated.names_festival &&
                               (bracketed ? days == subject.range.is_one_day()
                                          : days && (subject.grain == Grain::day || is_label));
    // "It is now 2024", "we are currently in May".
    const bool places_now =
        (is_bare || (words.words.size() == 1 && words.cues.has(Cue::locating) && !days)) &&
        follows_it_is(text, previous->bytes);
    if (in_apposition || places_now || equates(gap, language)) {
      return subject.range;
    }
  }

  return names_now(words) && !text::trim(gap).ends_with('.')
             ? std::optional(DateRange{context.today(), context.today()})
             : std::nullopt;
}

// "It's March 5 today."
std::optional<DateRange> subject_after(std::string_view text, const Mention& stated,
                                       const Mention* next, const TimeContext& context) {
  const bool said_next = next != nullptr && next->reading &&
                         next->bytes.begin == stated.bytes.end + 1 &&
                         is_plainly_relative(*next, context);
  return said_next && follows_it_is(text, stated.bytes) ? std::optional(next->reading->range)
                                                        : std::nullopt;
}

}  // namespace

bool equates(std::string_view gap, const Language& language) {
  const Gist gist = gist_of(gap, language);
  return !gist.has_content && gap.find_first_of(".;!?\n") == std::string_view::npos &&
         gap.find("。") == std::string_view::npos &&
         gist.cues.has_any({Cue::copula, Cue::attributive, Cue::clock, Cue::subject}) &&
         (gist.words.size() > 1 || !gist.cues.has(Cue::attributive) ||
          !discourse::syntax_of(language).is_head_final || text::length(gap) == gap.size()) &&
         gist.cues.has_only({Cue::copula, Cue::present, Cue::past, Cue::will, Cue::attributive,
                             Cue::clock, Cue::subject, Cue::pronoun, Cue::determiner, Cue::embeds,
                             Cue::asks, Cue::plain, Cue::corrects, Cue::here, Cue::perfect,
                             Cue::inflected});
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
    // "Today's date is now March 5".
    if (is_statement && !subject && previous != nullptr && previous != mentions.data() &&
        is_present(*previous, context) && previous->bytes.end + 1 == mention.bytes.begin) {
      Mention from_now = mention;
      from_now.bytes.begin = previous->bytes.begin;
      subject = subject_before(text, previous - 1, from_now, context);
    }
    Span bytes = mention.bytes;
    if (subject && previous != nullptr && is_plainly_relative(*previous, context) &&
        bytes.begin - previous->bytes.end <= longest_link) {
      bytes.begin = previous->bytes.begin;
    }
    if (is_statement && !subject && &mention != &mentions.back()) {
      subject = subject_after(text, mention, &mention + 1, context);
      bytes.end = (&mention + 1)->bytes.end;
    }
    if (subject && !is_supposed(text, mention.bytes)) {
      claims.push_back({&mention, *subject, bytes});
    }
    previous = &mention;
  }
  return claims;
}

bool may_hold_claim(std::string_view text, std::span<const discourse::Fact> facts) {
  return std::ranges::any_of(facts, [&](const discourse::Fact& fact) {
    const std::size_t begin = &fact == facts.data() ? 0 : (&fact)[-1].bytes.end;
    const std::string_view gap = text.substr(begin, fact.bytes.begin - begin);
    return (begin > 0 && gap.size() <= longest_link) ||
           gist_of(text::suffix(gap, longest_link), language::identify_near(text, fact.bytes.begin))
               .cues.has(Cue::clock);
  });
}

bool is_marked_as_past(std::string_view text, const Claim& claim) {
  const std::string_view rest = text::trim(text.substr(claim.bytes.end, 40));
  return !rest.empty() && !text::is_letter(rest.front()) &&
         std::ranges::any_of(Language::all(), [rest](const Language* language) {
           return rest.starts_with(language->wording().list("past_mark").front());
         });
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

}  // namespace nowline::check
