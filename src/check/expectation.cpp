#include <algorithm>

#include "check/claims.hpp"
#include "check/cues.hpp"
#include "check/scanned.hpp"
#include "check/stated.hpp"
#include "nowline/check.hpp"

namespace nowline {
namespace {

using namespace check;

// With more than this, a question is a pasted document, and its dates are supplied.
constexpr std::size_t most_windows = 16;

bool is_window(const Mention& mention) {
  // "The latest version" and "right now" ask for a state, which may date from any time.
  const bool state = mention.used("vague_window") || mention.used("implied_day") ||
                     (mention.reading && mention.reading->grain == Grain::second);
  return !state && !ranges_of(mention).empty();
}

bool is_asked_about(std::string_view question, const Mention& mention) {
  const std::string_view sentence = sentence_around(question, mention.bytes);
  const std::string_view clause = clause_around(question, mention.bytes);
  // In "the 2008 crisis" the year is part of a name.
  const bool in_name = !mention.relative && follows_cue(question, mention.bytes, "names") &&
                       mention.bytes.end + 1 < question.size() &&
                       question[mention.bytes.end] == ' ';
  // "When is Christmas?" may be about the next one, however near the last one is.
  const bool asks_its_date = lacks_year(mention) && has_cue(sentence, "asks_when");
  if (in_name || asks_its_date || has_cue(sentence, "reaches_out")) {
    return false;
  }
  if (has_cue(clause, "asks")) {
    return true;
  }
  // "For last week, show…" sets the scene of the request, and a bare "上周销售额" is one itself.
  constexpr std::size_t preposition_and_comma = 8;
  const bool only_time = clause.size() <= mention.text.size() + preposition_and_comma;
  const bool whole_question = sentence.size() + 2 >= question.size();
  const bool last_clause = clause.end() == sentence.end();
  if (has_cue(clause, "background")) {
    return false;
  }
  return has_cue(sentence, "asks") ? only_time || !mention.comparisons.empty()
                                   : whole_question && (only_time || last_clause);
}

}  // namespace

Expectation Expectation::of_question(std::string_view question,
                                     const std::vector<Mention>& mentions) {
  Expectation expectation;
  for (const Mention& mention : mentions) {
    const std::vector<DateRange> ranges = ranges_of(mention);
    std::ranges::copy(ranges, std::back_inserter(expectation.mentioned));
    if (mentions.size() <= most_windows && is_window(mention) &&
        is_asked_about(question, mention)) {
      std::ranges::copy(ranges, std::back_inserter(expectation.windows));
    }
  }
  return expectation;
}

Expectation Expectation::of_question(std::string_view question, const TimeContext& context,
                                     const Policy& policy) {
  return expectation_of(question, discourse::read(question, context, policy).facts);
}

Expectation check::expectation_of(std::string_view question,
                                  std::span<const discourse::Fact> facts) {
  std::vector<Mention> asked;
  std::vector<DateRange> others;
  for (const discourse::Fact& fact : facts) {
    // Where a time is moved or counted from another, an answer rightly names that one too.
    if (fact.frame == discourse::Frame::live && fact.role != discourse::Role::replaced &&
        (!fact.footing.earlier || fact.role == discourse::Role::window)) {
      asked.push_back(fact);
    } else {
      std::ranges::copy(ranges_of(fact), std::back_inserter(others));
    }
    if (fact.footing.earlier) {
      others.push_back(fact.footing.earlier->range);
    }
  }
  Expectation expectation = Expectation::of_question(question, asked);
  std::ranges::copy(others, std::back_inserter(expectation.mentioned));
  return expectation;
}

void Expectation::supply(std::string_view text, const TimeContext& context, const Policy& policy) {
  supply_scanned(*this, text, scan(text, context, policy), context);
}

void check::supply_scanned(Expectation& expectation, std::string_view text,
                           const std::vector<Mention>& mentions, const TimeContext& context) {
  const std::vector<Claim> claims = claims_in(text, mentions, context);
  auto claim = claims.begin();
  for (const Mention& mention : mentions) {
    // Yesterday's "today" excuses nothing: repeating it is the very fault to catch.
    const bool claimed = claim != claims.end() && claim->stated == &mention;
    const bool stale = claimed && !(claim++)->is_true();
    if (!stale && states_a_date(mention)) {
      std::ranges::copy(ranges_of(mention), std::back_inserter(expectation.supplied));
    }
  }
}

}  // namespace nowline
