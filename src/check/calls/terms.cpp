#include "check/calls/terms.hpp"

#include <algorithm>
#include <tuple>

#include "check/stated.hpp"
#include "timeline/spelling.hpp"

namespace nowline::check {
namespace {

using discourse::Cue;
using discourse::Fact;
using discourse::Form;
using discourse::Link;
using discourse::Role;
using discourse::Speaker;
using discourse::Stance;
using Force = Term::Force;

constexpr std::size_t most_terms = 256;

// "Two days before my flight", "a bit later": the user means a time that we cannot give.
bool is_unsettled(const Fact& fact) {
  const bool is_other_kind =
      fact.role == Role::length || fact.role == Role::recurrence || fact.form == Form::comparison;
  return fact.frame == discourse::Frame::live && !is_other_kind && ranges_of(fact).empty() &&
         fact.clocks.empty();
}

std::vector<std::pair<int, int>> local_clocks(const Fact& fact, const Zone& zone) {
  std::vector<std::pair<int, int>> clocks;
  const auto second = [&zone](Instant at) {
    return static_cast<int>(zone.at(at).time_of_day.count());
  };
  std::vector<Reading> readings = fact.schedule ? fact.schedule->next : fact.candidates;
  for (const Reading& one : fact.reading ? std::vector{*fact.reading} : readings) {
    const auto [from, until] = one.instants;
    if (from && one.kind == Kind::instant) {
      clocks.emplace_back(second(*from), second(*from));
    } else if (fact.form == Form::clock && from.has_value() != until.has_value()) {
      clocks.emplace_back(from ? second(*from) : 0, until ? second(*until) : whole_day);
    } else if (from && until && one.grain < Grain::day && *until - *from < std::chrono::days(1)) {
      clocks.emplace_back(second(*from),
                          second(*from) + (*until - *from) / std::chrono::seconds(1));
    }
  }
  // "Make it 4:30" has taken its half of the day from the earlier time.
  return fact.is_in_other_zone || fact.clocks.empty() ||
                 (fact.kind == Kind::instant && !clocks.empty() && fact.clocks.size() > 1)
             ? clocks
             : fact.clocks;
}

class Settlement {
 public:
  Settlement(const Evidence& evidence, Terms& terms, const Arguments* call)
      : evidence_(evidence),
        said_(evidence.read.said),
        terms_(terms),
        writes_(call != nullptr && call->writes()),
        is_exact_(call != nullptr && call->is_exact) {}

  void run() {
    const std::span<const Fact> facts = evidence_.read.facts;
    const auto end = std::ranges::lower_bound(facts, evidence_.turn_end, {}, &Fact::message);
    last_dated_ = end == facts.begin() ? 0 : end[-1].message;
    for (const Fact& fact : facts.last(std::min(facts.size(), most_terms))) {
      if (fact.message < evidence_.turn_end) {
        add(fact);
      }
    }
    // A request with more times than we weigh may have given any.
    if (facts.size() > most_terms &&
        facts[facts.size() - most_terms - 1].message + 1 >= evidence_.turn_begin) {
      unsettled_ = evidence_.turn_end;
    }
    for (std::size_t message = 0; message < evidence_.turn_end; ++message) {
      add_circumstances(message);
    }
    for (Term& term : terms_.all) {
      overrule(term);
    }
  }

 private:
  bool is_users(const Fact& fact) const { return said_[fact.message].speaker == Speaker::user; }

  // "Friday is full, but Saturday is free."
  bool has_alternative(const Fact& fact) const {
    return &fact != &evidence_.read.facts.back() && (&fact)[1].message == fact.message &&
           (&fact)[1].role != Role::replaced;
  }

  Force force_of(const Fact& fact) const {
    if (fact.role == Role::replaced &&
        (is_users(fact) || (said_[fact.message + 1].accepts && has_alternative(fact)))) {
      return Force::replaced;
    }
    const bool is_meant =
        fact.role == Role::window || fact.role == Role::action ||
        (fact.role == Role::topic && fact.footing.link != Link::unknown &&
         fact.form != Form::vague &&
         (fact.form != Form::offset ||
          (fact.kind == Kind::instant && evidence_.asked().size() == 1)) &&
         fact.form != Form::festival && (fact.form != Form::yearless_period || fact.revises));
    if (!is_meant || fact.frame != discourse::Frame::live || fact.message < terms_.begin ||
        fact.form == Form::present || fact.form == Form::vague || fact.cues.has(Cue::counts) ||
        fact.is_loose || !terms_.binding.serves(fact)) {
      return Force::allows;
    }
    if (is_users(fact)) {
      const bool is_birth =
          fact.message > 0 && said_[fact.message - 1].cues.has(Cue::birth) && !fact.relative;
      return fact.stance != Stance::background && !is_birth ? Force::governs : Force::allows;
    }
    // The assistant's words count once the user has gone along with them.
    const auto& reply = said_[fact.message + 1];
    const bool is_taken =
        reply.accepts || ((said_[fact.message].asks || reply.cues.has(Cue::pronoun)) &&
                          !reply.cues.has(Cue::denies) &&
                          (said_[fact.message].asks || fact.footing.direction == Prefer::future ||
                           fact.role == Role::action) &&
                          (said_[fact.message].asks || !reply.asks));
    const bool is_latest =
        fact.message + 1 >= evidence_.turn_begin || (reply.accepts && fact.message == last_dated_);
    return is_taken && is_latest ? Force::governs : Force::allows;
  }

  void add(const Fact& fact) {
    const bool is_own = is_users(fact) && fact.message >= terms_.begin &&
                        fact.frame == discourse::Frame::live && terms_.binding.serves(fact);
    // Few fiscal years are the calendar's, which is all that we can assume.
    if (is_own && (is_unsettled(fact) ||
                   (fact.used("fiscal_year") && evidence_.policy.fiscal_year_start == 1))) {
      unsettled_ = fact.message + 1;
    }
    // "A day or two either side", of a search that has been made.
    if (is_own && fact.role == Role::length && fact.message > 1 && !said_[fact.message - 1].asks &&
        evidence_.was_acted_on(fact.message - 2)) {
      unsettled_ = std::max(unsettled_, fact.message);
    }
    if (is_own && fact.role == Role::length) {
      terms_.length = ++lengths_ == 1 && !fact.is_loose ? &fact : nullptr;
    }
    const bool is_agreed = !is_users(fact) && fact.message >= terms_.begin &&
                           fact.message == last_dated_ && said_[fact.message].asks &&
                           !said_[fact.message + 1].cues.has(Cue::denies) &&
                           terms_.recurrences.empty();
    if ((is_own || is_agreed) && fact.role == Role::recurrence) {
      terms_.recurrences.push_back(&fact);
    }
    Term term{
        .fact = &fact,
        .force = force_of(fact),
        .group = is_users(fact) ? most_terms * said_.size() + terms_.all.size() : fact.message,
        .is_users = is_users(fact)};
    if (auto clocks = local_clocks(fact, evidence_.context.zone());
        !clocks.empty() && fact.form != Form::present) {
      Term& added = terms_.all.emplace_back(term);
      added.clocks = std::move(clocks);
      added.force = is_own && fact.schedule ? Force::governs : added.force;
      if (const auto length = pending_ != nullptr && pending_->message < fact.message
                                  ? timeline::length_of(pending_->distance.value().amount)
                                  : std::nullopt) {
        const auto shift =
            static_cast<int>(length->count() / 1000 % whole_day) * pending_->distance->direction;
        Term counted = added;
        added.force = Force::allows;
        for (auto& [first, last] : counted.clocks) {
          std::tie(first, last) = std::pair(first + shift, last + shift);
        }
        terms_.all.push_back(std::move(counted));
      }
    }
    term.days = ranges_of(fact);
    for (const Reading& next : fact.schedule ? fact.schedule->next : std::vector<Reading>()) {
      term.days.push_back(next.range);
    }
    // The day that a clock time takes from the one before it is no second demand.
    term.force = fact.form == Form::clock && fact.source && term.force == Force::governs
                     ? Force::allows
                     : term.force;
    // "Since Monday" ends today, though a look-up may stop sooner and go on later.
    const Date today = evidence_.context.today();
    for (DateRange& days : is_exact_ || (writes_ && fact.footing.direction == Prefer::past)
                               ? std::span(term.days)
                               : std::span<DateRange>()) {
      days.end = !days.end && days.start < today ? today : days.end;
    }
    if (!term.days.empty()) {
      add_other_direction(term);
      count_from(term);
      terms_.all.push_back(std::move(term));
    }
    pending_ = is_users(fact) && fact.message >= terms_.begin && is_unsettled(fact) &&
                       fact.distance && !fact.distance->moves
                   ? &fact
                   : pending_;
  }

  // Only a tense proves which way a date with no year looks.
  void add_other_direction(Term& term) const {
    const Fact& fact = *term.fact;
    const bool is_yearless = fact.form == Form::yearless_date || fact.form == Form::yearless_period;
    if (!is_yearless || !fact.used("direction") || !term.days.front().start ||
        fact.footing.strength == discourse::Strength::firm) {
      return;
    }
    // Unless its own is far nearer.
    constexpr int near = 120;
    const DateRange other =
        moved(term.days.front(), fact.footing.direction == Prefer::future ? -12 : 12);
    const int distance = std::abs(other.start.value() - evidence_.context.today());
    if (distance <= near || (fact.footing.strength == discourse::Strength::weak &&
                             (distance <= 365 - near / 2 || length_of(other) >= 28))) {
      term.days.push_back(other);
    }
  }

  // "Remind me two days before my trip." "When is it?" "On the 12th."
  void count_from(Term& term) {
    if (pending_ == nullptr || pending_->message == term.fact->message || !term.is_users) {
      return;
    }
    const discourse::Distance& distance = pending_->distance.value();
    terms_.all.emplace_back(term).force = Force::allows;
    for (DateRange& days : term.days) {
      const auto counted = timeline::counted_from(
          {.days = days}, distance.amount, distance.direction, evidence_.context, evidence_.policy);
      days = counted ? counted->days.value() : days;
    }
  }

  void add_circumstances(std::size_t message) {
    const auto& said = said_[message];
    for (const std::string_view name : said.zones) {
      constexpr std::size_t most_zones = 8;
      const bool is_new = std::ranges::count(terms_.zones, name, &Zone::name) == 0;
      if (const auto zone =
              is_new && terms_.zones.size() < most_zones ? Zone::find(name) : std::nullopt) {
        terms_.zones.push_back(*zone);
      }
    }
    terms_.names_other_place = terms_.names_other_place || said.names_other_place;
    if (said.speaker == Speaker::user && message >= terms_.begin) {
      terms_.nights = said.nights ? said.nights : terms_.nights;
      const bool is_dated =
          std::ranges::binary_search(evidence_.read.facts, message, {}, &Fact::message);
      // "Anything else?", "Can we do it later?"
      const bool reopens = said.cues.has_any({Cue::free, Cue::moves, Cue::soonest}) ||
                           (said.cues.has(Cue::apart) && !said.accepts);
      // "Which day?" was answered in words that we do not read.
      const auto [first, last] =
          std::ranges::equal_range(evidence_.read.facts, message, {}, &Fact::message);
      if (message > 0 && said_[message - 1].asks && said_[message - 1].cues.has(Cue::asks_when) &&
          !said.accepts &&
          std::all_of(first, last, [](const Fact& fact) { return fact.form == Form::clock; })) {
        unsettled_ = std::max(unsettled_, message);
      }
      unsettled_ = !is_dated && reopens ? std::max(unsettled_, message + 1) : unsettled_;
    }
  }

  // Whether a later term takes the place of an earlier one of its kind.
  bool replaces(const Term& later, const Term& term) const {
    if (later.days.empty() != term.days.empty() ||
        (later.days == term.days && later.clocks == term.clocks)) {
      return false;
    }
    const bool is_offer = !later.is_users && later.fact->is_accepted;
    const bool is_same_end = later.fact->cues.has(Cue::onward) == term.fact->cues.has(Cue::onward);
    return later.force == Force::governs &&
           (later.fact->message > term.fact->message ||
            (later.fact > term.fact && term.fact->source && !term.fact->revises)) &&
           (later.fact->revises || is_offer) && is_same_end && !later.fact->cues.has(Cue::alerts);
  }

  void overrule(Term& term) const {
    const Fact& fact = *term.fact;
    bool is_echoed = false;
    bool is_replaced = false;
    bool is_amended = false;
    bool has_own_day = unsettled_ > 0 || evidence_.is_partial;
    for (const Term& other : terms_.all) {
      const bool is_same = other.days == term.days && other.clocks == term.clocks;
      is_replaced = is_replaced || replaces(other, term) ||
                    (is_same && other.force == Force::replaced &&
                     other.fact->message >= fact.message && &other != &term);
      is_echoed = is_echoed || (is_same && other.fact->message > fact.message &&
                                other.force == Force::governs && !other.fact->source);
      // A later day may move one end of a range.
      is_amended =
          is_amended || (!term.days.empty() && fact.reading &&
                         (fact.form == Form::festival ||
                          (!term.days.front().is_one_day() && fact.reading->grain == Grain::day)) &&
                         other.is_users && !other.days.empty() && other.fact->form != Form::clock &&
                         other.fact->message > fact.message);
      has_own_day = has_own_day || (!other.days.empty() && other.fact->form != Form::clock &&
                                    other.fact->form != Form::present);
    }
    if (is_replaced && !is_echoed) {
      term.force = Force::replaced;
    } else if (term.force == Force::governs &&
               (fact.message < unsettled_ || is_amended ||
                (fact.form == Form::clock && !term.days.empty() && has_own_day))) {
      term.force = Force::allows;
    }
  }

  const Evidence& evidence_;
  const std::vector<discourse::History::Said>& said_;
  Terms& terms_;
  bool writes_;
  bool is_exact_;
  /// Nothing before this message governs.
  std::size_t unsettled_ = 0;
  std::size_t last_dated_ = 0;
  int lengths_ = 0;
  /// An amount before or after something that has yet to be dated.
  const Fact* pending_ = nullptr;
};

}  // namespace

Ground Term::ground() const {
  return {is_users ? Ground::Source::user : Ground::Source::agreed, fact->text};
}

Terms::Terms(const Evidence& evidence, const Arguments* call)
    : binding(evidence, call), begin(beginning_of_request(evidence)) {
  Settlement(evidence, *this, call).run();
}

}  // namespace nowline::check
