#include <algorithm>

#include "check/claims.hpp"
#include "check/prose/answer.hpp"
#include "check/stated.hpp"
#include "discourse/use.hpp"

namespace nowline::check {
namespace {

using discourse::Cue;
using discourse::Prose;
using discourse::Use;

// The model is correcting the date, not asserting it.
bool is_disowned(const Use& use) {
  return use.clause.has(Cue::denies) || use.sentence.has(Cue::corrects);
}

// Whether the words would be right if read in a year that the conversation is about.
bool is_valid_in_another_year(const Answer& answer, const Mention& mention) {
  Policy in_year = answer.evidence.policy;
  in_year.prefer = Prefer::future;
  in_year.strict = false;
  const auto is_valid_in = [&](int year) {
    const TimeContext then(answer.now.zone().start_of(Date::first_of(year, 1)), answer.now.zone());
    return resolve(mention.text, then, in_year).status == Status::resolved;
  };
  const language::Phrase& phrase = answer.time_of(mention).phrase;
  if (const auto* named = phrase.as<language::node::OnWeekday>();
      named != nullptr && phrase.tree->get<language::node::Relative>(named->day) != nullptr) {
    return false;  // "Today, Wednesday" is of no other year.
  }
  if (!mention.relative || std::ranges::any_of(answer.years, is_valid_in)) {
    return mention.relative;
  }
  // Such as that of a record which a tool gave.
  const Date date = mention.misnamed_date.value();
  const Supplied& supplied = answer.evidence.supplied();
  constexpr int years_back = 30;
  for (int years = -years_back; years <= 3; ++years) {
    if (supplied.days.contains(date.plus_months(12 * years)) && is_valid_in(date.year() + years)) {
      return true;
    }
  }
  return false;
}

// "Nothing until February 30" denies something of the days before it, and takes the date for
// granted. But a reason after it, another denial, or such a date from the user may mean that it is
// the date which is refused.
bool is_presupposed(const Answer& answer, const Use& use) {
  const auto denies = [](const Prose::Clause& clause) { return clause.has(Cue::denies); };
  return use.time.phrase.as<language::node::Open>() != nullptr &&
         use.clause.end == use.sentence.end && !answer.prose.cues.has(Cue::corrects) &&
         std::ranges::count_if(answer.prose.clauses, denies) == 1 &&
         std::ranges::none_of(answer.evidence.asked(), &Resolution::no_such_day);
}

void check_invalid(Answer& answer, const Mention& mention) {
  if (const Use use(answer.prose, answer.time_of(mention));
      is_disowned(use) && !(mention.no_such_day && is_presupposed(answer, use))) {
    return;
  }
  if (mention.no_such_day) {
    answer.add(FindingCode::impossible_date, mention.bytes, {});
    return;
  }
  const bool is_far_off =
      mention.misnamed_date && mention.relative &&
      (answer.evidence.is_invented ||
       std::abs(*mention.misnamed_date - answer.now.today()) > answer.evidence.policy.nearest_days);
  if (mention.misnamed_date && !is_far_off && !is_valid_in_another_year(answer, mention)) {
    const DateRange date{mention.misnamed_date, mention.misnamed_date};
    answer.add(FindingCode::wrong_weekday, mention.bytes, {.found = date, .expected = date});
  }
}

std::optional<Weekday> weekday_of(const Answer& answer, const Mention& mention) {
  const language::Phrase& phrase = answer.time_of(mention).phrase;
  const std::vector<DateRange> readings = ranges_of(mention);
  return phrase.shape().cycle == language::Unit::week && !readings.empty() &&
                 readings.front().is_one_day()
             ? std::optional(readings.front().start.value_or(Date()).weekday())
             : std::nullopt;
}

constexpr discourse::Cues equating{Cue::copula,     Cue::present,    Cue::past,     Cue::will,
                                   Cue::embeds,     Cue::asks,       Cue::subject,  Cue::pronoun,
                                   Cue::determiner, Cue::indefinite, Cue::locating, Cue::plain,
                                   Cue::corrects};

// "August 8 falls on a Friday", or two cells of a row.
bool is_said_to_be(const Answer& answer, const Mention& first, const Mention& second) {
  const Prose& prose = answer.prose;
  const Prose::Run gap = prose.run(answer.word_of(first) + 1, answer.word_of(second));
  const auto words = prose.words_of(gap);
  // Whatever its verb, "… on a Friday" gives a date's weekday.
  const bool is_on_a = prose.word(gap.end - 1).is(Cue::indefinite) &&
                       prose.word(gap.end - 2).is(Cue::locating) && words.size() <= 4 &&
                       &first < &second && states_a_date(first);
  if (is_on_a && !gap.has_any({Cue::joins, Cue::moves, Cue::denies})) {
    return true;
  }
  if (words.size() > 6 || std::ranges::any_of(words, &Prose::Word::is_content) ||
      &prose.sentence_of(gap.first - 1) != &prose.sentence_of(gap.end)) {
    return false;
  }
  const bool are_cells = std::ranges::none_of(words, &Prose::Word::is_spelled) &&
                         std::ranges::count(words, U'|', &Prose::Word::mark) == 1 &&
                         !answer.beside(gap.end, 1).is_spelled();
  return are_cells ||
         (gap.has_any({Cue::copula, Cue::embeds, Cue::subject}) && gap.cues.has_only(equating) &&
          (!gap.has(Cue::locating) || gap.has(Cue::indefinite) ||
           prose.clause_of(gap.first - 1).first + 1 >= gap.first - 1));
}

void check_weekday(Answer& answer, const Mention& date, const Mention& named) {
  const std::optional<Weekday> weekday = weekday_of(answer, named);
  if (!weekday || !states_a_date(date) || !ranges_of(date).front().is_one_day() ||
      !answer.asserts(answer.word_of(date)) ||
      !(&date < &named ? is_said_to_be(answer, date, named) : is_said_to_be(answer, named, date))) {
    return;
  }
  const std::vector<DateRange> readings = answer.readings_of(date);
  if (std::ranges::none_of(readings, [&](const DateRange& day) {
        return day.start && day.start->weekday() == weekday;
      })) {
    answer.add(FindingCode::wrong_weekday, date.bytes,
               {.found = readings.front(), .expected = readings.front()});
  }
}

// "That's a Wednesday", to the question of which day a date is.
void check_asked_weekday(Answer& answer) {
  const std::span<const discourse::Fact> asked = answer.evidence.asked();
  if (asked.size() != 1 || answer.mentions.size() != 1 ||
      !answer.evidence.asked_cues().has(Cue::when) || !asked.front().reading ||
      !asked.front().reading->range.is_one_day() || asked.front().relative ||
      answer.evidence.asked_cues().has_any({Cue::apart, Cue::refers, Cue::moves})) {
    return;
  }
  const Mention& named = answer.mentions.front();
  const Prose::Clause& clause = answer.prose.clause_of(answer.word_of(named));
  const DateRange day = asked.front().reading->range;
  const std::optional<Weekday> weekday = weekday_of(answer, named);
  if (weekday && weekday != day.start.value_or(Date()).weekday() &&
      answer.asserts(answer.word_of(named)) && clause.content == 0 &&
      !clause.has_any({Cue::apart, Cue::begins, Cue::onward})) {
    answer.add(FindingCode::wrong_weekday, named.bytes, {.found = day, .expected = day});
  }
}

void check_today(Answer& answer, const Claim& claim) {
  const std::size_t word = answer.word_of(*claim.stated);
  // A letter may be written for a later day, and a diary for long ago.
  const std::optional<Date> claimed = ranges_of(*claim.stated).front().start;
  const bool is_draft =
      (answer.evidence.turn(&discourse::History::Said::composes) ||
       (answer.evidence.asked_cues().has(Cue::text) && answer.prose.lines.size() > 2)) &&
      !answer.evidence.asked_cues().has(Cue::when);
  const bool is_stale = claimed < answer.now.today() &&
                        claimed > answer.now.today().plus_months(-12 * years_of_training);
  constexpr int decades = 20 * 365;
  const bool is_of_other_age = claimed && std::abs(*claimed - answer.now.today()) > decades;
  // "The server believes that the date is…" repeats what the user showed.
  const auto opening = answer.prose.words_of({answer.prose.sentence_of(word).first, word});
  const bool is_reported =
      opening.size() < 24 && std::ranges::any_of(opening, &Prose::Word::is_content) &&
      std::ranges::count(answer.evidence.asked(), claim.stated->text, &Mention::text) > 0;
  if (!answer.asserts(word) || is_reported || claim.stated->used("implied_day") ||
      (is_draft && !is_stale) || is_of_other_age) {
    return;
  }
  // "It is already March 24 in Tokyo."
  const std::vector<Zone> zones = zones_of_present(answer, word);
  const auto shift_in = [&](const Zone& zone) {
    return zone.at(answer.now.as_of()).date - answer.now.today();
  };
  const auto holds_with = [&](int days) { return claim.holds_for(moved(claim.truth, 0, days)); };
  const bool has_own_zone =
      discourse::names_zone(discourse::time_of(answer.time_of(*claim.stated).phrase));
  if (zones.empty() || has_own_zone ? holds_with(-1) || holds_with(0) || holds_with(1)
                                    : std::ranges::any_of(zones, [&](const Zone& zone) {
                                        return holds_with(shift_in(zone));
                                      })) {
    return;
  }
  answer.add(FindingCode::wrong_today, claim.stated->bytes,
             {.found = ranges_of(*claim.stated).front(),
              .expected = moved(claim.truth, 0, zones.empty() ? 0 : shift_in(zones.front())),
              .because = answer.evidence.clock()});
}

// "It's March 24", to the question of what day it is.
std::optional<Claim> bare_claim_of_today(const Answer& answer) {
  const Evidence& evidence = answer.evidence;
  const DateRange today{answer.now.today(), answer.now.today()};
  const bool asks = evidence.turn(&discourse::History::Said::asks_now);
  const auto first = std::ranges::find_if(answer.mentions, [&](const Mention& one) {
    return states_a_date(one) || weekday_of(answer, one);
  });
  if (!asks ||

      first == answer.mentions.end() ||
      std::ranges::any_of(evidence.asked(), [&](const discourse::Fact& fact) {
        return ranges_of(fact) != std::vector{today} || fact.form == discourse::Form::clock;
      })) {
    return std::nullopt;
  }
  const Prose::Clause& clause = answer.prose.clause_of(answer.word_of(*first));
  const bool is_bare =
      clause.content == 0 &&
      !clause.has_any({Cue::apart, Cue::past, Cue::will, Cue::begins, Cue::onward}) &&
      !Use(answer.prose, answer.time_of(*first)).is_placed() &&
      first - answer.mentions.begin() <= 1;
  return is_bare ? std::optional(Claim{&*first, today, first->bytes}) : std::nullopt;
}

/// Which side of today a clause puts its date on, if it says so of the date itself.
Prefer side_claimed(const Answer& answer, const Use& use) {
  const Prose& prose = answer.prose;
  const Prose::Clause& clause = use.clause;
  const std::size_t word = use.time.word;
  // What was booked or said on a day may be for that day.
  if (clause.has_any({Cue::moves, Cue::said, Cue::wish, Cue::apart, Cue::birth})) {
    return Prefer::none;
  }
  const bool is_placed = use.lead.has_any({Cue::locating, Cue::until});
  // The verb stands just before the preposition, so that the date is not of some noun between.
  const std::size_t verb = word - (use.time.opening.has(Cue::locating) ? 1 : 2);
  const Prose::Run lead = prose.around(word, is_placed ? word - verb + 3 : 1, 0);
  if (clause.tense == discourse::Tense::future && !clause.has(Cue::perfect)) {
    const Prose::Run before = use.before();
    const bool is_subject =
        !is_placed && !before.has_any(discourse::verbs) &&
        (use.next.is(Cue::will) ||
         std::ranges::none_of(prose.words_of(before), &Prose::Word::is_content));
    const bool is_told_later =
        prose.run(clause.end, std::min(use.sentence.end, word + 24)).has(Cue::past);
    return (lead.has(Cue::will) || (is_subject && prose.around(word, 0, 4).has(Cue::will))) &&
                   !is_told_later
               ? Prefer::future
               : Prefer::none;
  }
  const bool is_done = is_placed && clause.holds(verb) && clause.tense == discourse::Tense::past &&
                       prose.word(verb).is_any({Cue::past, Cue::participle});
  const bool is_arranged = clause.has_any({Cue::plans, Cue::will, Cue::personal, Cue::toward}) ||
                           answer.evidence.asked_cues().has_any(discourse::arranging);
  const bool has_gone =
      use.next.is(Cue::gone) && !is_placed && prose.word(word + 2).kind != Prose::Word::Kind::time;
  return (is_done && !is_arranged) || has_gone ? Prefer::past : Prefer::none;
}

void check_tense(Answer& answer, const Mention& mention) {
  const Use use(answer.prose, answer.time_of(mention));
  std::optional<DateRange> days =
      mention.reading && !mention.relative ? std::optional(mention.reading->range) : std::nullopt;
  // A date with no year is the one that the user gave.
  for (const discourse::Fact& fact : answer.evidence.asked()) {
    const bool is_same = fact.reading && !fact.relative && fact.reading->range.is_one_day() &&
                         std::ranges::count(answer.readings_of(mention), fact.reading->range) > 0;
    days = !days && is_same && lacks_year(mention) ? fact.reading->range : days;
  }
  const Date today = answer.now.today();
  if (!days || !days->start || !days->end || length_of(*days) > 366 ||
      days->overlaps({today - 1, today + 1}) || !answer.asserts(use.time.word)) {
    return;
  }
  // History is often told in the future tense, but not of the last few years.
  const bool is_gone = *days->end < today;
  const Prefer side = side_claimed(answer, use);
  if (is_gone ? side == Prefer::future && *days->end > today.plus_months(-12 * years_of_training)
              : side == Prefer::past && length_of(*days) < 32 &&
                    *days->start < today.plus_months(12 * years_of_training)) {
    answer.add(
        FindingCode::wrong_tense, mention.bytes,
        {.found = days, .expected = DateRange{today, today}, .because = answer.evidence.clock()});
  }
}

}  // namespace

void check_dates(Answer& answer) {
  for (const Mention& mention : answer.mentions) {
    if (answer.is_inert(answer.word_of(mention))) {
      continue;
    }
    if (mention.status == Status::invalid) {
      check_invalid(answer, mention);
    }
    if (&mention != answer.mentions.data()) {
      check_weekday(answer, (&mention)[-1], mention);
      check_weekday(answer, mention, (&mention)[-1]);
    }
  }
  check_asked_weekday(answer);
  for (const Claim& claim : claims_in(answer.prose.text(), answer.mentions, answer.now)) {
    check_today(answer, claim);
  }
  if (const std::optional<Claim> claim = bare_claim_of_today(answer)) {
    check_today(answer, *claim);
  }
  for (const Mention& mention : answer.mentions) {
    if (states_a_date(mention)) {
      check_tense(answer, mention);
    }
  }
}

}  // namespace nowline::check
