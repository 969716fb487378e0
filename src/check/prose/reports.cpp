#include <algorithm>
#include <array>
#include <span>

#include "check/choice.hpp"
#include "check/prose/reported.hpp"
#include "check/stated.hpp"

// An answer against the tools' records.
namespace nowline::check {
namespace {

using discourse::Cue;
using discourse::Form;
using discourse::Intent;
using discourse::Prose;
using timeline::Record;

// In its running text, or by an amount to add.
bool may_give_other_times(const Record* record) {
  constexpr std::size_t longest_label = 100;
  return std::ranges::any_of(
             record->leaves,
             [](const timeline::Leaf& leaf) {
               return leaf.place.text.size() > longest_label ||
                      leaf.key.all.has_any({Name::days, Name::hours, Name::minutes, Name::delay});
             }) ||
         (!record->lengths.empty() && record->start() == nullptr);
}

// A day far from the record's is of something else.
bool is_near(const Reported& told, const Value& value) {
  constexpr int near = 10;
  return told.weekday || told.days.empty() ||
         std::ranges::any_of(told.days, [&value](const DateRange& days) {
           return moved(days, 0, -near).start <= value.days.value().start &&
                  value.days.value().start <= moved(days, 0, near).end;
         });
}

class Reports {
 public:
  explicit Reports(Answer& answer)
      : answer_(answer), evidence_(answer.evidence), zone_(answer.now.zone()) {}

  void run() {
    for (const timeline::Source& source : evidence_.timeline().records.sources) {
      for (const Record& record : source.is_of_turn && !source.is_cut ? std::span(source.records)
                                                                      : std::span<const Record>()) {
        records_.push_back(&record);
      }
    }
    check_limits(answer_, told_, terms_.binding);
    for (const Reported& told : told_) {
      if (answer_.asserts(told.word)) {
        check_last_day(told);
        check_slot(told);
        check_report(told);
      }
    }
  }

 private:
  const Prose::Clause& clause_of(const Reported& told) const {
    return answer_.prose.clause_of(told.word);
  }

  // By the user's clocks, and as written.
  std::array<Value, 2> views_of(const Value& value) const {
    const auto at = value.instant(zone_);
    const bool is_in_utc =
        value.zone && value.zone->name() == "UTC" && value.clock != 0 && !answer_.names_utc();
    const Value local = at ? Value::of(*at, zone_) : value;
    return {local, is_in_utc && !terms_.names_other_place && terms_.zones.empty() ? local : value};
  }

  bool tells(const Reported& told, const Value& value, bool of_day) const {
    return std::ranges::any_of(views_of(value), [&](const Value& view) {
      return of_day ? view.days && told.is_on(view.days->start.value())
                    : view.clock && told.is_at(*view.clock);
    });
  }

  // The one record that its line names, or else all, if the user asked when.
  std::vector<const Record*> subjects_of(const Reported& told) const {
    const timeline::Words words = words_around(answer_, told.word);
    std::vector<const Record*> named;
    std::ranges::copy_if(records_, std::back_inserter(named), [&](const Record* record) {
      return timeline::shared(record->words(), words) > 0;
    });

    if (named.size() == 1) {
      return named;
    }
    return terms_.wants(Intent::asks_when) ? records_ : std::vector<const Record*>();
  }

  // The record's own time goes untold, and one that nothing explains stands in its place.
  void check_report(const Reported& told) {
    constexpr std::size_t most_records = 32;
    const bool derives = std::ranges::any_of(terms_.binding.facts, [](const auto* fact) {
      return fact->distance || fact->role == discourse::Role::length ||
             fact->role == discourse::Role::recurrence;
    });
    const language::Phrase& phrase = answer_.time_of(*told.mention).phrase;
    // "When should I leave?" wants a time that no record has.
    const bool advises =
        terms_.wants_any({Intent::asks_advice, Intent::vacancy, Intent::soonest}) ||
        evidence_.asked_cues().has(Cue::counts);
    if (records_.size() > most_records || derives || advises ||
        std::ranges::any_of(records_, may_give_other_times) ||
        !evidence_.timeline().limits.empty() || phrase.as<language::node::Open>() != nullptr ||

        clause_of(told).has_any(
            {Cue::apart, Cue::vacant, Cue::until, Cue::place, Cue::said, Cue::shows})) {
      return;
    }
    const std::vector<const Record*> subjects = subjects_of(told);
    for (const bool of_day : {true, false}) {
      if (of_day ? !told.names_day() || length_of(told.days.front()) > 1
                 : told.clocks.empty() || told.clocks.front().from == 0 ||
                       told.clocks.front().until == whole_day) {
        continue;
      }
      const Value* given = nullptr;
      bool is_told = false;
      for (const Record* record : subjects) {
        for (const Value& value : record->values) {
          const bool counts =
              of_day ? value.days.has_value() : value.clock && value.days && value.clock != 0;
          given =
              counts && given == nullptr && is_near(told, value) && !record->tells_now(answer_.now)
                  ? &value
                  : given;
          is_told = is_told || std::ranges::any_of(told_, [&](const Reported& other) {
                      return tells(other, value, of_day);
                    });
        }
      }
      if (given != nullptr && !is_told && !is_explained(told, of_day)) {
        answer_.add(FindingCode::misreported, told.mention->bytes,
                    {.found = told.days.empty() ? std::nullopt : std::optional(told.days.front()),
                     .expected = views_of(*given).front().days,
                     .right = spelled(*given, zone_),
                     .because = {Ground::Source::result, given->place.text}});
      }
    }
  }

  bool is_explained(const Reported& told, bool of_day) const {
    const Supplied& supplied = evidence_.supplied();
    const bool is_users =
        of_day ? std::ranges::any_of(terms_.days,
                                     [&told](const OnDay& term) {
                                       return term.allowed.front().start &&
                                              told.is_on(*term.allowed.front().start);
                                     })
               : std::ranges::any_of(terms_.clocks, [&told](const AtClock& term) {
                   return told.is_at(term.allowed.front().from);
                 });
    // What was booked may not be what was asked for.
    const timeline::Source& newest = evidence_.timeline().records.sources.back();
    const bool was_booked = newest.call.writes() && newest.records.size() == 1 &&
                            newest.records.front().start() != nullptr;
    const auto ends_then = [&](const Record* record) {
      const auto own = record->stretch(zone_);
      const auto [first, last] = std::pair(record->values.front().days, record->values.back().days);
      const bool is_within = of_day && record->values.front().partner && first && last &&
                             !told.days.empty() &&
                             DateRange{first->start, last->end}.overlaps(told.days.front());
      return is_within || (own && tells(told, Value::of(own->until, zone_), of_day));
    };
    return !supplied.is_whole || (is_users && !was_booked) ||
           std::ranges::any_of(records_, ends_then) ||
           (of_day ? (told.is_on(answer_.now.today()) && clause_of(told).first == told.word) ||
                         std::ranges::any_of(supplied.days,
                                             [&](Date day) {
                                               return told.is_on(day) && day != answer_.now.today();
                                             })
                   : (!supplied.zones.empty() && supplied.zones != std::set{zone_.name()}) ||
                         std::ranges::any_of(supplied.clocks,
                                             [&](int clock) { return told.is_at(clock); }));
  }

  // An all-day event's end is the day after its last.
  void check_last_day(const Reported& told) {
    const discourse::Cues lead = answer_.beside(told.word, -1).cues;
    for (const Record* record : records_) {
      const Value* end =
          record->ends_day_after && record->values.size() == 2 ? &record->values.back() : nullptr;
      if (end == nullptr || !end->days || told.weekday || told.days.empty() ||
          told.days.front().end != end->days->end ||
          (told.days.front().is_one_day() &&
           !lead.has_any({Cue::joins, Cue::until, Cue::copula, Cue::toward})) ||
          (clause_of(told).has_any({Cue::onward, Cue::apart, Cue::vacant}) &&
           !lead.has(Cue::until)) ||
          std::ranges::any_of(records_, [&](const Record* other) {
            return other != record && tells(told, other->values.front(), true);
          })) {
        continue;
      }
      const Date last = end->days->end.value() - 1;
      if (record->values.front().days.value_or(DateRange()).start <= last) {
        answer_.add(FindingCode::misreported, told.mention->bytes,
                    {.found = told.days.front(),
                     .expected = DateRange{record->values.front().days.value().start, last},
                     .because = {Ground::Source::result, end->place.text}});
      }
    }
  }

  // "You are both free from 2:30", "The soonest we have is…".
  void check_slot(const Reported& told) {
    const Prose::Sentence& sentence = answer_.prose.sentence_of(told.word);
    const auto has_clock = [](const Reported& other) { return !other.clocks.empty(); };
    const auto dated = std::ranges::find_if(
        told_.rbegin(), told_.rend(),
        [&](const Reported& other) { return other.word <= told.word && other.names_day(); });
    if (told.clocks.size() != 1 || told.clocks.front().from == 0 || dated == told_.rend() ||
        dated->weekday || !dated->days.front().is_one_day() ||
        !terms_.wants_any({Intent::vacancy, Intent::soonest}) ||
        !sentence.has_any({Cue::vacant, Cue::soonest}) ||
        sentence.has_any({Cue::except, Cue::denies, Cue::joins}) ||
        std::ranges::count_if(told_, has_clock) > 1) {
      return;
    }
    const auto at = [&](int second) {
      return zone_.start_of(dated->days.front().start.value()) + std::chrono::seconds(second);
    };
    const auto [from, until] = told.clocks.front();
    if (auto finding = check_choice_of({at(from), at(until == whole_day ? from : until)}, evidence_,
                                       terms_, {})) {
      finding->found = dated->days.front();
      answer_.add(finding->code, told.mention->bytes, *finding);
    }
  }

  Answer& answer_;
  const Evidence& evidence_;
  const Zone& zone_;
  const Constraints terms_{evidence_, nullptr};
  const std::vector<Reported> told_ = reported_in(answer_);
  /// Those of this turn.
  std::vector<const Record*> records_;
};

// "The visit is tomorrow at 4pm", of one that the user put at 4pm on another day.
void check_retold(Answer& answer) {
  const std::span<const discourse::Fact> asked = answer.evidence.asked();
  if (asked.size() != 1 || answer.mentions.size() != 1 || asked.front().form != Form::calendar ||
      asked.front().kind != Kind::instant || answer.mentions.front().kind != Kind::instant) {
    return;
  }
  const Mention& told = answer.mentions.front();
  const Prose::Clause& clause = answer.prose.clause_of(answer.word_of(told));
  if (!told.reading || !asked.front().reading || !told.relative ||
      !answer.asserts(answer.word_of(told)) ||
      !answer.beside(answer.word_of(told), -1).is(Cue::copula) ||
      clause.has_any({Cue::apart, Cue::instead, Cue::until}) ||
      timeline::shared(timeline::words_of(asked.front().clause),
                       timeline::words_of(answer.plain)) == 0) {
    return;
  }
  const auto gap = std::chrono::abs(told.reading->instants.from.value() -
                                    asked.front().reading->instants.from.value());
  if (gap == std::chrono::days(1)) {
    answer.add(FindingCode::wrong_day, told.bytes,
               {.found = told.reading->range,
                .expected = asked.front().reading->range,
                .because = {Ground::Source::user, asked.front().text}});
  }
}

}  // namespace

void check_reports(Answer& answer) {
  check_retold(answer);
  // A longer answer is a table of the results themselves.
  constexpr std::size_t most_times = 32;
  const bool may_report =
      !answer.mentions.empty() || answer.prose.cues.has_any({Cue::still, Cue::gone});
  if (answer.evidence.has_results() && may_report && answer.mentions.size() <= most_times) {
    Reports(answer).run();
  }
}

}  // namespace nowline::check
