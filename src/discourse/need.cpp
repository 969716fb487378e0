#include "discourse/need.hpp"

#include <algorithm>

#include "discourse/requests.hpp"
#include "text/text.hpp"

namespace nowline::discourse {
namespace {

using language::Unit;
namespace node = language::node;

bool is_counted(const Use& use) {
  return use.sentence.has(Cue::counts) &&
         use.sentence.has_any({Cue::until, Cue::since, Cue::between, Cue::in_workdays});
}

// "When is Easter?", but not "When did Easter become a holiday?".
bool is_asked_when(const Use& use) {
  return use.clause.has(Cue::asks_when) && use.clause.unknown_words == 0 &&
         use.clause.unknown_han <= 1;
}

// "Who won at Waterloo in June?" is of another year.
bool names_nothing(const Use& use) {
  const auto words =
      use.prose.words_of({use.clause.first + 1, std::min(use.clause.end, use.clause.first + 20)});
  return !use.lead.has(Cue::attributive) &&
         std::ranges::none_of(
             words, [](const Prose::Word& word) { return word.capital && word.is_unknown(); });
}

// It is of the speaker's own affairs, and not of the world at large.
bool is_own_affair(const Weighed& mention) {
  const Use& use = mention.use;
  const bool is_tensed = mention.leaning.strength >= Strength::fair;
  return mention.is_answer || is_counted(use) || (mention.leaning.acts && !mention.leaning) ||
         use.clause.has_any({Cue::plans, Cue::moves, Cue::record}) ||
         (is_tensed && use.sentence.has_any({Cue::personal, Cue::agenda})) ||
         (use.clause.has(Cue::will) && !use.clause.has(Cue::past) && use.lead.has(Cue::locating)) ||
         (is_tensed && mention.leaning.direction == Prefer::past &&
          use.clause.has_any({Cue::asks_amount, Cue::asks_which}) && names_nothing(use) &&
          mention.form != Form::festival) ||
         // Chinese leaves the speaker out: 3月去日本.
         (use.next.kind == Prose::Word::Kind::han &&
          use.next.is_any({Cue::happens, Cue::will, Cue::wish}));
}

bool is_generic(const Use& use) {
  return (use.lead.has(Cue::indefinite) && !use.next.is(Cue::agenda) &&
          !use.next.is(Cue::attributive)) ||
         (use.lead.has(Cue::about) &&
          !use.clause.has_any({Cue::record, Cue::instead, Cue::agenda}));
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
      mention.is_answer || use.clause.has_any({Cue::plans, Cue::moves, Cue::agenda, Cue::record,
                                               Cue::will, Cue::counts});
  return is_numeric && !is_scheduled &&
         (text[sign] == '.' || !use.lead.has(Cue::locating) || !use.stands_free());
}

bool is_vague_topic(const Use& use) {
  const auto* vague = use.time.phrase.as<node::Vague>();
  // "The most recent report" and 最近一次 pick one, however old.
  const bool picks_one =
      use.lead.has_any({Cue::singles, Cue::indefinite}) || use.next.is(Cue::singles) ||
      (use.next.is(Cue::attributive) && use.prose.word(use.time.word + 2).is(Cue::singles));
  return vague != nullptr && (vague->word == language::VagueWord::latest || picks_one);
}

// "Call me at 7" and "send it at 8:45", but not "the train leaves at 3" or "should I crop to
// 16:10".
bool is_set_for(const Weighed& mention) {
  const Use& use = mention.use;
  const bool is_order =
      use.clause.has(Cue::happens) &&
      !use.prose.word(use.sentence.first).is_any({Cue::determiner, Cue::subject}) &&
      !use.clause.has_any({Cue::third_person, Cue::past, Cue::present}) &&
      use.lead.has(Cue::locating);
  const language::TimeOfDay* time = time_of(use.time.phrase);
  const bool is_own =
      use.sentence.has(Cue::personal) &&
      (use.sentence.has_any({Cue::happens, Cue::agenda, Cue::past, Cue::will}) ||
       use.lead.has(Cue::locating) ||
       (time != nullptr && time->clock && time->clock->meridiem != language::Meridiem::none));
  return mention.leaning.strength >= Strength::fair &&
         (use.sentence.has_any({Cue::plans, Cue::moves}) || is_order || is_own);
}

// "Learn Spanish in 3 months" says how fast, and "call me in 3 months" when.
bool is_only_a_length(const Weighed& mention) {
  const Use& use = mention.use;
  const bool may_be_length =
      use.time.opening.has(Cue::locating) || use.time.phrase.as<node::Open>() != nullptr;
  const bool is_due = mention.leaning.strength == Strength::firm &&
                      (is_own_affair(mention) || use.clause.has(Cue::will));
  const bool is_in_workdays =
      use.time.phrase.tree->shape(core_of(use.time.phrase)).unit == Unit::business_day;
  if (may_be_length && use.clause.has(Cue::past) && mention.leaning.direction == Prefer::past &&
      !use.prose.cues.has(Cue::asks_when)) {
    return true;  // "I have not swum in ten years".
  }
  return may_be_length && !is_due && !mention.is_answer && !use.lead.has(Cue::copula) &&
         !use.prose.cues.has(Cue::asks_when) &&
         !(is_in_workdays && use.sentence.has(Cue::personal));
}

// "Run it every Monday", but not "I run every Monday".
bool is_rule_wanted(const Weighed& mention) {
  const Use& use = mention.use;
  const bool is_order = use.sentence.has(Cue::happens) && !use.sentence.has(Cue::subject) &&
                        (use.sentence.has_any({Cue::record, Cue::agenda}) ||
                         use.prose.word(use.sentence.first).is(Cue::happens));
  return mention.is_answer || is_order || use.sentence.has_any({Cue::plans, Cue::moves}) ||
         use.prose.cues.has_any({Cue::asks_when, Cue::asks_rule});
}

// A statement after "You are a ship's captain", or in a long text that asks for nothing.
bool is_scene_or_paste(const Use& use) {
  constexpr std::size_t long_text = 50;
  constexpr std::size_t most_clauses = 48;
  const Prose& prose = use.prose;
  const auto asks = [&prose](const Prose::Clause& clause) {
    return prose.sentences[clause.sentence].is_question ||
           (clause.has(Cue::wish) && clause.has(Cue::personal)) ||
           (begins_request(prose, clause) &&
            !clause.has_any({Cue::supposes_if, Cue::past, Cue::subject}));
  };
  if (prose.clauses.front().has(Cue::persona)) {
    return !use.sentence.is_question &&
           !use.sentence.has_any({Cue::plans, Cue::moves, Cue::requests, Cue::asker});
  }
  const auto ends = std::span(prose.clauses);
  const std::size_t half = std::min(ends.size(), most_clauses / 2);
  return prose.words.size() >= long_text && !asks(use.clause) && prose.sentences.size() >= 3 &&
         std::ranges::none_of(ends.first(half), asks) &&
         std::ranges::none_of(ends.last(half), asks);
}

// A news item, a case or a puzzle, told of others and then asked about.
bool is_only_told(const Weighed& mention) {
  const Use& use = mention.use;
  const Prose& prose = use.prose;
  const bool asks_of_time =
      prose.cues.has_any({Cue::asks_when, Cue::alerts}) ||
      (prose.cues.has(Cue::counts) && prose.cues.has_any({Cue::until, Cue::since}));
  if (!asks_of_time && !mention.is_answer && is_scene_or_paste(use)) {
    return true;
  }
  if (prose.is_personal || prose.sentences.size() < 2 || asks_of_time || mention.is_answer ||
      use.sentence.is_question || use.clause.has_any({Cue::agenda, Cue::wish, Cue::moves})) {
    return false;
  }
  const auto opening =
      prose.words_of({use.sentence.first, std::min(use.sentence.end, use.sentence.first + 30)});
  const auto letters = std::ranges::count_if(opening, [](const Prose::Word& word) {
    return word.is_unknown() && word.kind == Prose::Word::Kind::letters;
  });
  const auto han = std::ranges::count_if(opening, &Prose::Word::is_unknown) - letters;
  const bool is_order =
      opening.front().is_any({Cue::plans, Cue::wish, Cue::task, Cue::against, Cue::past}) ||
      (use.clause.has(Cue::plans) && !use.clause.has(Cue::past) && han == 0);
  const bool is_statement =
      use.sentence.has_any({Cue::past, Cue::present, Cue::will, Cue::third_person}) || han > 0;
  return !is_order && is_statement && (letters >= 3 || han >= 8);
}

// "Today, this week and lately": one that went without a line would seem to be left out.
bool is_one_of_several(const Use& use) {
  return use.sentence.is_question && use.prose.times_in(use.sentence).size() > 2;
}

// A tool will want "the 12th of March 2027" in figures, and the user its weekday.
bool is_day_to_act_on(const Fact& fact, const Weighed& mention, Date today) {
  const DateRange& days = fact.reading.value().range;
  return (mention.leaning.acts || mention.use.clause.has(Cue::plans)) && days.is_one_day() &&
         days.start >= today && fact.frame == Frame::live &&
         fact.text.find(days.start.value_or(today).iso()) == std::string::npos;
}

bool is_needed_though_deictic(const Fact& fact, const Weighed& mention, Date today) {
  const Use& use = mention.use;
  const language::Phrase& phrase = use.time.phrase;
  const Reading& reading = fact.reading ? *fact.reading : fact.candidates.front();
  const bool is_moved =
      use.clause.has(Cue::moves) && (fact.role == Role::replaced || use.lead.has(Cue::toward));
  const bool is_asked =
      use.clause.has_any({Cue::plans, Cue::record}) || is_moved || mention.is_answer;
  if (reading.grain >= Grain::decade) {
    return false;
  }
  if (reading.range == DateRange{today, today} && reading.grain >= Grain::hour &&
      fact.frame == Frame::live) {
    return (is_asked && !use.lead.has(Cue::except)) || is_one_of_several(use) ||
           (use.clause.has_any({Cue::agenda, Cue::will}) &&
            (mention.leaning.acts || use.sentence.is_question));  // The first line has it.
  }
  // "Ten years ago" is no one day, and a year is easily told from the first line.
  const auto* shift = phrase.tree->get<node::Shift>(core_of(phrase));
  if (shift != nullptr && shift->base == language::NodeId::none &&
      shift->amount.smallest() >= Unit::year) {
    return is_asked || use.sentence.has(Cue::asks_when);
  }
  if (reading.grain >= Grain::year) {
    return is_asked || use.sentence.is_question || use.clause.has(Cue::instead) ||
           !use.clause.has(Cue::subject);
  }
  return true;
}

}  // namespace

bool is_topic(const Weighed& mention, const Footing& footing) {
  const Use& use = mention.use;
  const Leaning& leaning = mention.leaning;
  const bool is_linked = footing.earlier.has_value();
  const bool is_placed = use.lead.has_any({Cue::locating, Cue::toward, Cue::source});
  // "How do I get last month in SQL?" wants a way, and no date.
  if (use.sentence.has(Cue::asks_rule) && mention.form != Form::clock) {
    return true;
  }
  if (use.sentence.has(Cue::program) &&
      !use.sentence.has_any({Cue::record, Cue::agenda, Cue::alerts, Cue::asks_rule}) &&
      mention.form != Form::refused && !use.clause.has_any({Cue::will, Cue::past})) {
    return true;
  }
  if (mention.form == Form::yearless_date && may_be_a_number(mention)) {
    return true;
  }
  switch (mention.form) {
    case Form::vague:
      return is_vague_topic(use);
    case Form::clock:
      return !is_linked && !is_counted(use) && !mention.is_answer && !is_set_for(mention) &&
             !(leaning.direction == Prefer::past && use.sentence.is_question) &&
             !use.sentence.has(Cue::place) && !names_zone(time_of(use.time.phrase));
    case Form::weekday:
    case Form::day_of_month:
      // 湖人的23号 is a shirt.
      return is_generic(use) ||
             ((use.lead.has(Cue::attributive) ||
               (use.prose.word(use.time.word - 1).is_unknown() && use.clause.has(Cue::embeds))) &&
              !is_linked && !is_own_affair(mention)) ||
             (!is_linked && !is_own_affair(mention) && leaning.strength == Strength::weak &&
              !is_placed && !leaning.acts && (leaning || !use.is_elliptical()));
    case Form::yearless_date:
      return !is_linked && !is_own_affair(mention) &&
             !use.sentence.has_any({Cue::asks_when, Cue::asks_time, Cue::personal}) &&
             !(use.sentence.is_question && !leaning && use.clause.first == use.time.word) &&
             (leaning.direction != Prefer::future ||
              !(is_placed || leaning.acts || leaning.strength >= Strength::fair));
    case Form::yearless_period:
      // A game has a third quarter too.
      if (!use.time.phrase.is_certain && use.time.phrase.shape().unit == Unit::quarter &&
          !is_linked) {
        return !use.sentence.has_any({Cue::record, Cue::plans, Cue::will});
      }
      return !is_linked &&
             (!is_own_affair(mention) || (is_generic(use) && !use.clause.has(Cue::record)));
    case Form::festival:
      return !is_asked_when(use) && !is_counted(use) &&
             (!is_own_affair(mention) || is_generic(use) ||
              (!use.stands_free() && use.next.kind == Prose::Word::Kind::letters &&
               !use.next.is(Cue::record) && !is_placed));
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
  const Use& use = mention.use;
  const auto unless = [](bool is_needed, Omission omission) {
    return is_needed ? std::nullopt : std::optional(omission);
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
    const bool has_dates =
        fact.schedule && !fact.schedule->next.empty() && fact.schedule->rrule != "FREQ=DAILY";
    return has_dates ? unless(is_rule_wanted(mention), Omission::not_needed) : Omission::unsettled;
  }
  if (fact.status == Status::invalid) {
    return unless(fact.no_such_day || fact.misnamed_date || mention.leaning.acts,
                  Omission::unsettled);
  }
  if (!fact.reading &&
      (fact.candidates.empty() ||
       !(is_own_affair(mention) || use.clause.has_any({Cue::asks_when, Cue::asks_time}) ||
         (fact.candidates.front().range != fact.candidates.back().range && !fact.relative) ||
         (mention.leaning.acts && mention.form != Form::yearless_date) ||
         (fact.source && use.prose.cues.has(Cue::asks_when)) || fact.footing.link == Link::stay ||
         (mention.form == Form::weekday && fact.footing.direction != Prefer::none)))) {
    return Omission::unsettled;
  }

  const bool in_other_zone = names_zone(time_of(use.time.phrase));
  switch (mention.form) {
    case Form::present:
      return Omission::copyable;
    case Form::vague:
      return unless(is_one_of_several(use) ||
                        (use.clause.has_any({Cue::record, Cue::agenda}) && !use.next.is_unknown() &&
                         (use.sentence.is_question || !use.clause.has(Cue::subject))) ||
                        use.prose.word(use.time.word + 2).is_any({Cue::record, Cue::agenda}),
                    Omission::not_needed);
    case Form::clock:
      if (time_of(use.time.phrase) == nullptr || !time_of(use.time.phrase)->clock) {
        return Omission::not_needed;
      }
      return unless(in_other_zone || (!mention.has_source_beside && fact.role == Role::action) ||
                        (!fact.source && fact.footing.direction == Prefer::past),
                    Omission::copyable);
    case Form::calendar:
      return unless(!fact.reading || fact.used("date_order") ||
                        is_day_to_act_on(fact, mention, today) ||
                        (in_other_zone &&
                         use.sentence.has_any({Cue::personal, Cue::asks_time, Cue::plans})) ||
                        is_asked_when(use),
                    Omission::copyable);
    case Form::deictic:
      return unless(is_needed_though_deictic(fact, mention, today), Omission::copyable);
    default:
      return std::nullopt;
  }
}

}  // namespace nowline::discourse
