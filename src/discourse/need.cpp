#include "discourse/need.hpp"

#include <algorithm>

#include "text/text.hpp"

namespace nowline::discourse {
namespace {

using language::Unit;
namespace node = language::node;

// "When is Easter?", but not "When did Easter become a holiday?".
bool is_asked_when(const Use& use) {
  return use.clause.has(Cue::when) && use.clause.content == 0;
}

bool names_someone(const Use& use) {
  const auto words = use.prose.words_of(use.prose.around(use.time.word, 20, 20));
  // An acronym is no name.
  return std::any_of(words.begin() + 1, words.end(), [&use](const Prose::Word& word) {
    return word.is_name() && use.prose.text()[word.bytes.end - 1] >= 'a';
  });
}

// It is of the speaker's own affairs, and not of the world at large.
bool is_own_affair(const Weighed& mention) {
  const Use& use = mention.use;
  const Prose::Clause& clause = use.clause;
  if (mention.is_answer || use.is_counted() || clause.has_any(arranging)) {
    return true;
  }
  const bool is_tensed = mention.leaning.strength >= Strength::fair;
  if (use.sentence.has(Cue::personal) && !clause.has(Cue::shows)) {
    return is_tensed || mention.leaning.acts;
  }
  // "Which plans sold best in June?" is of last June, and "Who won at Waterloo in June?" is not.
  const bool is_question =
      (clause.has(Cue::asks) && mention.leaning.direction == Prefer::past) ||
      (clause.tense == Tense::none && (clause.content <= 2 || use.function == Function::target ||
                                       use.function == Function::modifier));
  const bool is_looked_up = clause.has(Cue::shows) || (is_question && !names_someone(use));
  const bool is_to_come =
      mention.leaning.direction == Prefer::future && mention.leaning.strength == Strength::firm;
  return is_to_come || (mention.form != Form::festival && use.function != Function::topic &&
                        (is_looked_up || (mention.leaning.acts && is_tensed)));
}

// "Between 5.8-6.4", "3/8 of a road".
bool may_be_a_number(const Weighed& mention) {
  const Use& use = mention.use;
  const std::string_view text = use.prose.text_of(use.time.phrase.bytes);
  const std::size_t sign = text.find_first_of("./");
  const bool is_numeric = sign != text.npos && sign > 0 && sign + 1 < text.size() &&
                          text::is_digit(text[sign - 1]) && text::is_digit(text[sign + 1]) &&
                          time_of(use.time.phrase) == nullptr;
  const bool is_scheduled =
      mention.is_answer ||
      use.clause.has_any({Cue::plans, Cue::moves, Cue::shows, Cue::will, Cue::counts, Cue::begins});
  return is_numeric && !is_scheduled &&
         (text[sign] == '.' || !use.lead.has(Cue::locating) || !use.stands_free());
}

// "The most recent report" and 最近一次 pick one, however old.
bool picks_one(const Use& use) {
  const auto* vague = use.time.phrase.as<node::Vague>();
  return (vague != nullptr && vague->word == language::VagueWord::latest) ||
         use.lead.has(Cue::last) ||
         (use.time.opening.has(Cue::last) && !use.next.is(Cue::attributive)) ||
         use.prose.around(use.time.word, 1, 2).has(Cue::indefinite);
}

// "Call me at 7", but not "the train leaves at 3" or "should I crop to 16:10".
bool is_set_for(const Weighed& mention) {
  const Use& use = mention.use;
  const language::TimeOfDay* time = time_of(use.time.phrase);
  const bool is_surely_a_time =
      use.lead.has(Cue::locating) || use.clause.syntax.is_head_final ||
      (time != nullptr && time->clock && time->clock->meridiem != language::Meridiem::none);
  const bool is_own = use.clause.mood == Mood::order || use.sentence.has(Cue::personal);
  return mention.leaning.strength >= Strength::fair &&
         (use.sentence.has_any(arranging) || (is_own && is_surely_a_time));
}

// "Learn Spanish in 3 months" says how fast, and "call me in 3 months" when.
bool is_only_a_length(const Weighed& mention) {
  const Use& use = mention.use;
  const bool may_be_length =
      use.time.opening.has(Cue::locating) || use.time.phrase.as<node::Open>() != nullptr;
  if (!may_be_length || use.prose.cues.has(Cue::when)) {
    return false;
  }
  const bool is_due =
      mention.leaning.strength == Strength::firm ||
      (use.clause.mood == Mood::order && !use.clause.has(Cue::shows)) ||
      use.time.phrase.tree->shape(core_of(use.time.phrase)).unit == Unit::business_day;
  // "I have not swum in ten years".
  return mention.leaning.direction == Prefer::past ||
         !(is_due || mention.is_answer || use.lead.has(Cue::copula));
}

// A statement in a scene, in a long text that asks for nothing, or in a case that is told of
// others.
bool is_only_told(const Weighed& mention) {
  constexpr std::size_t long_text = 50;
  constexpr std::size_t most_clauses = 24;
  const Use& use = mention.use;
  const Prose& prose = use.prose;
  if (mention.is_answer || use.clause.mood >= Mood::wish || use.sentence.is_question ||
      prose.sentences.size() < 2 || prose.cues.has_any({Cue::when, Cue::alerts, Cue::counts})) {
    return false;
  }
  const auto asks = [](const Prose::Clause& clause) {
    return clause.asks() || (clause.mood == Mood::wish && clause.has(Cue::personal));
  };
  const auto all = std::span(prose.clauses);
  const std::size_t some = std::min(all.size(), most_clauses);
  const bool asks_nothing = prose.words.size() >= long_text &&
                            std::ranges::none_of(all.first(some), asks) &&
                            std::ranges::none_of(all.last(some), asks);
  const bool is_of_others =
      !prose.is_personal &&
      (use.clause.mood == Mood::statement || use.clause.syntax.is_tenseless) &&
      std::ranges::count_if(
          prose.words_of(use.sentence)
              .first(std::min<std::size_t>(use.sentence.end - use.sentence.first, 30)),
          &Prose::Word::is_content) >= (use.clause.syntax.is_tenseless ? 8 : 3);
  return all.front().has(Cue::persona) || asks_nothing || is_of_others;
}

// "Today, this week and lately": one that went without a line would seem to be left out.
bool is_one_of_several(const Use& use) {
  return use.sentence.is_question && use.prose.times_in(use.sentence).size() > 2;
}

// Two readings are worth a line only if something hangs on the choice.
bool is_choice_wanted(const Fact& fact, const Weighed& mention) {
  const bool is_order_of_figures =
      fact.candidates.front().range != fact.candidates.back().range && !fact.relative;
  return is_own_affair(mention) || mention.use.prose.cues.has(Cue::when) || is_order_of_figures ||
         fact.footing.link == Link::stay ||
         (mention.form != Form::yearless_date ? mention.leaning.acts
                                              : mention.use.clause.mood >= Mood::wish) ||
         (mention.form == Form::weekday && mention.leaning);
}

// A tool will want "the 12th of March 2027" in figures, and the user its weekday.
bool is_needed_though_spelled(const Fact& fact, const Weighed& mention, Date today) {
  if (!fact.reading || fact.used("date_order") || is_asked_when(mention.use)) {
    return true;
  }
  const DateRange& days = fact.reading->range;
  const bool is_to_act_on = (mention.leaning.acts || mention.use.clause.has(Cue::shows)) &&
                            days.is_one_day() && days.start >= today && fact.frame == Frame::live &&
                            fact.text.find(days.start.value_or(today).iso()) == std::string::npos;
  return is_to_act_on || (fact.is_in_other_zone &&
                          mention.use.sentence.has_any({Cue::personal, Cue::asks, Cue::plans}));
}

bool is_needed_though_deictic(const Fact& fact, const Weighed& mention, Date today) {
  const Use& use = mention.use;
  const Reading& reading = fact.reading ? *fact.reading : fact.candidates.front();
  const bool is_asked =
      mention.is_answer || use.clause.has_any({Cue::plans, Cue::moves, Cue::shows, Cue::amount});
  // The first line has today, and a year is easily told from it.
  if (reading.range == DateRange{today, today} && reading.grain >= Grain::hour &&
      fact.frame == Frame::live) {
    return (is_asked && !use.lead.has(Cue::except)) || is_one_of_several(use) ||
           (use.clause.asks() &&
            (use.clause.has(Cue::will) ||
             (use.clause.content == 0 && !use.clause.has_any({Cue::clock, Cue::plain}))));
  }
  const auto* shift = use.time.phrase.tree->get<node::Shift>(core_of(use.time.phrase));
  if (shift != nullptr && shift->base == language::NodeId::none &&
      shift->amount.smallest() >= Unit::year) {
    return is_asked || use.sentence.has(Cue::when) ||
           use.time.opening.has(Cue::points);  // "Ten years ago" is no one day.
  }
  return reading.grain < Grain::year ||
         (reading.grain == Grain::year &&
          (is_asked || use.sentence.is_question || !use.clause.has(Cue::subject)));
}

bool is_needed(const Fact& fact, const Weighed& mention, Date today) {
  const Use& use = mention.use;
  const language::TimeOfDay* time = time_of(use.time.phrase);
  switch (mention.form) {
    case Form::present:
      return false;
    case Form::vague:
      return is_one_of_several(use) ||
             ((use.clause.has(Cue::amount) || (use.clause.asks() && use.lead.has(Cue::personal))) &&
              !names_someone(use)) ||
             (use.clause.has(Cue::shows) && use.clause.syntax.is_head_final);
    case Form::clock:
      return time != nullptr && time->clock &&
             (names_zone(time) || (!mention.has_source_beside && fact.role == Role::action) ||
              (!fact.source && fact.footing.direction == Prefer::past));
    case Form::calendar:
      return is_needed_though_spelled(fact, mention, today);
    case Form::deictic:
      return is_needed_though_deictic(fact, mention, today);
    default:
      return true;
  }
}

}  // namespace

bool is_topic(const Weighed& mention, const Footing& footing) {
  const Use& use = mention.use;
  // "How do I get last month in SQL?" wants a way, and no date.
  const bool wants_a_way = use.clause.has(Cue::manner) && !use.clause.has_any(arranging) &&
                           mention.leaning.direction != Prefer::past &&
                           !use.clause.syntax.is_head_final;
  if ((wants_a_way && mention.form != Form::refused) ||
      (mention.form == Form::yearless_date && may_be_a_number(mention))) {
    return true;
  }
  const bool is_meant = footing.earlier || is_own_affair(mention);
  const bool is_generic = use.function == Function::topic &&
                          !use.clause.has_any({Cue::instead, Cue::alerts, Cue::shows});
  switch (mention.form) {
    case Form::vague:
      return picks_one(use);
    case Form::clock:
      return !footing.earlier && !use.is_counted() && !mention.is_answer && !is_set_for(mention) &&
             !(mention.leaning.direction == Prefer::past && use.sentence.is_question) &&
             !use.sentence.has(Cue::place) && !names_zone(time_of(use.time.phrase));
    case Form::weekday:
    case Form::day_of_month:
      // 湖人的23号 is a shirt.
      return is_generic ||
             (!is_meant && (use.lead.has(Cue::attributive) ||
                            (mention.leaning.strength == Strength::weak && !use.is_placed() &&
                             !mention.leaning.acts && mention.form != Form::weekday)));
    case Form::yearless_date:
      // "The battle was fought on June 18."
      return !is_meant && !use.sentence.has_any({Cue::when, Cue::personal}) &&
             mention.leaning.direction != Prefer::future &&
             (is_generic || names_someone(use) ||
              (use.clause.mood == Mood::statement && !use.clause.has(Cue::condition)));
    case Form::yearless_period:
      // A game has a third quarter too.
      return !is_meant || (is_generic && !footing.earlier) ||
             (!use.time.phrase.is_certain && !footing.earlier &&
              use.clause.mood == Mood::statement && mention.leaning.direction == Prefer::past);
    case Form::festival:
      return !is_asked_when(use) && !use.is_counted() &&
             (!is_own_affair(mention) || is_generic ||
              (!use.is_placed() && !use.clause.syntax.is_head_final &&
               !(use.stands_free() && mention.leaning.acts)));
    case Form::offset:
      return is_only_a_length(mention);
    case Form::deictic:
      // "During the day", "at the weekend".
      return use.time.phrase.shape().current && use.time.phrase.shape().unit <= Unit::weekend &&
             !is_own_affair(mention);
    default:
      return false;
  }
}

std::optional<Omission> omission_of(const Fact& fact, const Weighed& mention, Date today) {
  const auto unless = [](bool has_line, Omission omission) {
    return has_line ? std::nullopt : std::optional(omission);
  };
  if (fact.frame == Frame::inert) {
    return Omission::not_a_time;
  }
  if (fact.frame == Frame::quoted && !fact.footing.written_at) {
    return Omission::undated;
  }
  if (fact.role == Role::topic || fact.role == Role::length || fact.role == Role::standing ||
      (fact.frame == Frame::live && !fact.source && is_only_told(mention))) {
    return Omission::not_needed;
  }
  if (fact.role == Role::recurrence) {
    // "Run it every Monday", but not "I run every Monday".
    const Use& use = mention.use;
    const bool is_wanted =
        mention.is_answer || use.clause.mood == Mood::order ||
        (use.clause.mood == Mood::fragment && use.function != Function::modifier) ||
        use.sentence.has_any(arranging) || use.prose.cues.has(Cue::when);
    const bool has_dates =
        fact.schedule && !fact.schedule->next.empty() && fact.schedule->rrule != "FREQ=DAILY";
    return has_dates ? unless(is_wanted && !use.clause.has(Cue::shows), Omission::not_needed)
                     : Omission::unsettled;
  }
  if (fact.status == Status::invalid) {
    return unless(fact.no_such_day || fact.misnamed_date || mention.leaning.acts,
                  Omission::unsettled);
  }
  if (!fact.reading && (fact.candidates.empty() || !is_choice_wanted(fact, mention))) {
    return Omission::unsettled;
  }
  const language::TimeOfDay* time = time_of(mention.use.time.phrase);
  const bool is_vague = mention.form == Form::vague ||
                        (mention.form == Form::clock && (time == nullptr || !time->clock));
  return unless(is_needed(fact, mention, today),
                is_vague ? Omission::not_needed : Omission::copyable);
}

}  // namespace nowline::discourse
