#include "check/constraints.hpp"

#include <algorithm>

#include "check/stated.hpp"
#include "text/text.hpp"
#include "timeline/spelling.hpp"

namespace nowline::check {
namespace {

using discourse::Fact;
using discourse::Form;
using discourse::Frame;
using discourse::Role;
using discourse::Speaker;
using discourse::Stance;
using Force = Term::Force;

constexpr std::size_t most_terms = 256;

// "Two days before my flight", "a bit later": the user means a time that we cannot give.
bool is_unsettled(const Fact& fact) {
  const bool is_other_kind =
      fact.role == Role::length || fact.role == Role::recurrence || fact.form == Form::comparison;
  return !is_other_kind && ranges_of(fact).empty() && fact.clocks.empty();
}

// It names one time, and not a kind of time or a vague one.
bool is_definite(const Fact& fact) {
  if (fact.frame != Frame::live || fact.is_loose || fact.form == Form::present ||
      fact.form == Form::vague) {
    return false;
  }
  if (fact.role != Role::topic) {
    return fact.role == Role::window || fact.role == Role::action;
  }
  // What is only a topic in talk is meant once a tool is called for it.
  return fact.form == Form::offset
             ? fact.kind == Kind::instant
             : fact.form != Form::festival && (fact.form != Form::yearless_period || fact.revises ||
                                               fact.stance == Stance::asked);
}

std::vector<ClockSpan> local_clocks(const Fact& fact, const Zone& zone) {
  std::vector<ClockSpan> clocks;
  const auto second = [&zone](Instant at) {
    return static_cast<int>(zone.at(at).time_of_day.count());
  };
  const std::vector<Reading> readings = fact.schedule ? fact.schedule->next : fact.candidates;
  for (const Reading& one : fact.reading ? std::vector{*fact.reading} : readings) {
    const auto [from, until] = one.instants;
    if (from && one.kind == Kind::instant) {
      clocks.push_back({second(*from), second(*from)});
    } else if (fact.form == Form::clock && from.has_value() != until.has_value()) {
      clocks.push_back({from ? second(*from) : 0, until ? second(*until) : whole_day});
    } else if (from && until && one.grain < Grain::day && *until - *from < std::chrono::days(1)) {
      clocks.push_back({second(*from), second(*from) + static_cast<int>((*until - *from) /
                                                                        std::chrono::seconds(1))});
    }
  }
  // "Make it 4:30" has taken its half of the day from the earlier time.
  const bool has_chosen_half =
      fact.kind == Kind::instant && !clocks.empty() && fact.clocks.size() > 1;
  return fact.is_in_other_zone || fact.clocks.empty() || has_chosen_half ? clocks : fact.clocks;
}

// Only a tense proves which way a date with no year looks, unless its own is far nearer.
std::vector<DateRange> days_in_either_direction(const Fact& fact, Date today) {
  constexpr int near = 120;
  std::vector<DateRange> days = ranges_of(fact);
  const bool is_yearless = fact.form == Form::yearless_date || fact.form == Form::yearless_period;
  const bool is_unproved = is_yearless && fact.footing.direction != Prefer::none &&
                           fact.footing.strength != discourse::Strength::firm &&
                           !fact.footing.earlier;
  for (const DateRange& own : is_unproved ? days : std::vector<DateRange>()) {
    const DateRange other = moved(own, fact.footing.direction == Prefer::future ? -12 : 12);
    if (other.start && (std::abs(*other.start - today) <= near ||
                        (length_of(other) >= 28 && std::abs(*other.start - today) < 366))) {
      days.push_back(other);
    }
  }
  for (const Reading& next : fact.schedule ? fact.schedule->next : std::vector<Reading>()) {
    days.push_back(next.range);
  }
  return days;
}

class Gathering {
 public:
  Gathering(const Evidence& evidence, Constraints& all, const Arguments* call)
      : evidence_(evidence),
        said_(evidence.read.said),
        all_(all),
        begin_(all.binding.begin),
        call_(call) {}

  void run() {
    const std::span<const Fact> facts(
        evidence_.read.facts.begin(),
        std::ranges::lower_bound(evidence_.read.facts, evidence_.turn_end, {}, &Fact::message));
    last_dated_ = facts.empty() ? 0 : facts.back().message;
    // A request with more times than we weigh may have given any.
    if (facts.size() > most_terms &&
        facts[facts.size() - most_terms - 1].message + 1 >= evidence_.turn_begin) {
      open_until_ = evidence_.turn_end;
    }
    for (const Fact& fact : facts.last(std::min(facts.size(), most_terms))) {
      add(fact);
    }
    for (std::size_t message = 0; message < evidence_.turn_end; ++message) {
      add_circumstances(message);
    }
    overrule(all_.days);
    overrule(all_.clocks);
    free_implied_days();
  }

 private:
  bool is_users(const Fact& fact) const { return said_[fact.message].speaker == Speaker::user; }

  // The assistant's words count once the user has gone along with them.
  Force force_of_offer(const Fact& fact) const {
    const auto& own = said_[fact.message];
    const auto& reply = said_[fact.message + 1];
    if (fact.role == Role::replaced) {
      // "Friday is full, but Saturday is free."
      const bool has_alternative = &fact != &evidence_.read.facts.back() &&
                                   (&fact)[1].message == fact.message &&
                                   (&fact)[1].role != Role::replaced;
      return reply.accepts && has_alternative ? Force::replaced : Force::allows;
    }
    const bool is_picked = reply.takes_it && !reply.asks &&
                           (fact.footing.direction == Prefer::future || fact.role == Role::action);
    const bool is_taken = reply.accepts || (!reply.refuses && (own.asks || is_picked));
    const bool is_latest =
        fact.message + 1 >= evidence_.turn_begin || (reply.accepts && fact.message == last_dated_);
    return is_taken && is_latest && is_definite(fact) && fact.message >= begin_ ? Force::carried
                                                                                : Force::allows;
  }

  // Beside another time, one that the call repeats in a title or a message was only words for that.
  bool is_passed_on(const Fact& fact) const {
    const auto repeats = [words = text::lower(fact.text)](const timeline::Leaf& leaf) {
      return text::lower(text::prefix(leaf.place.text, 512)).find(words) != std::string::npos;
    };
    const auto fellows =
        std::ranges::equal_range(evidence_.read.facts, fact.message, {}, &Fact::message);
    return call_ != nullptr && fellows.size() > 1 && fellows.size() <= 8 &&
           !call_->values.empty() && call_->values.front().form == Value::Form::field &&
           std::ranges::any_of(call_->leaves, repeats);
  }

  Force force_of(const Fact& fact) const {
    if (!is_users(fact)) {
      return force_of_offer(fact);
    }
    if (fact.role == Role::replaced) {
      return Force::replaced;
    }
    const bool is_birth = fact.message > 0 && said_[fact.message - 1].asks_birth && !fact.relative;
    if (!is_definite(fact) || fact.message < begin_ || fact.stance == Stance::background ||
        is_birth || is_passed_on(fact)) {
      return Force::allows;
    }
    if (!all_.binding.serves(fact)) {
      return Force::rival;
    }
    const bool is_asked =
        fact.stance == Stance::asked || (fact.message > 0 && said_[fact.message - 1].asks);
    return fact.message >= evidence_.turn_begin && is_asked && !fact.is_reminded_of
               ? Force::direct
               : Force::carried;
  }

  void add(const Fact& fact) {
    const bool is_own = is_users(fact) && fact.message >= begin_ && fact.frame == Frame::live &&
                        all_.binding.serves(fact);
    if (is_own) {
      add_own(fact);
    }
    const bool is_agreed = !is_users(fact) && fact.message >= begin_ &&
                           fact.message == last_dated_ && said_[fact.message].asks &&
                           !said_[fact.message + 1].refuses && all_.repeats.empty();
    if ((is_own || is_agreed) && fact.role == Role::recurrence) {
      all_.repeats.push_back(&fact);
    }

    const Term term{
        .fact = &fact,
        .force = force_of(fact),
        .end = is_users(fact) ? fact.end : End::neither,
        .group = is_users(fact)
                     ? said_.size() + static_cast<std::size_t>(&fact - evidence_.read.facts.data())
                     : fact.message,
        .is_users = is_users(fact),
        .is_foreign = all_.binding.is_foreign(fact)};
    const discourse::Distance* distance =
        pending_ != nullptr && pending_->message < fact.message && term.is_users
            ? &pending_->distance.value()
            : nullptr;
    add_clocks({term, local_clocks(fact, evidence_.context.zone())}, is_own && fact.schedule,
               distance);
    add_days({term, days_in_either_direction(fact, evidence_.context.today())}, distance);
    // "Remind me two days before my trip." "When is it?" "On the 12th."
    pending_ = is_own && is_unsettled(fact) &&
                       (fact.stance != Stance::background ||
                        fact.footing.link != discourse::Link::unknown) &&
                       fact.distance && !fact.distance->moves
                   ? &fact
                   : pending_;
  }

  void add_own(const Fact& fact) {
    // Few fiscal years are the calendar's, which is all that we can assume.
    if (is_unsettled(fact) ||
        (fact.used("fiscal_year") && evidence_.policy.fiscal_year_start == 1)) {
      open_until_ = fact.message + 1;
    }
    if (fact.role != Role::length) {
      return;
    }
    // "A day or two either side", of a search that has been made.
    if (fact.message > 1 && !said_[fact.message - 1].asks &&
        evidence_.was_acted_on(fact.message - 2)) {
      open_until_ = std::max(open_until_, fact.message);
    }
    const auto length = fact.length ? timeline::length_of(*fact.length) : std::nullopt;
    const bool is_the_one = ++lengths_ == 1 && length && !fact.is_loose &&
                            fact.stance != Stance::background && !fact.distance;
    all_.length = is_the_one ? std::optional<Lasts>({*length, {Ground::Source::user, fact.text}})
                             : std::nullopt;
    length_said_ = fact.message;
  }

  void add_clocks(AtClock term, bool repeats, const discourse::Distance* distance) {
    if (term.allowed.empty() || term.fact->form == Form::present) {
      return;
    }
    term.force = repeats ? Force::carried : term.force;
    if (const auto length =
            distance != nullptr ? timeline::length_of(distance->amount) : std::nullopt) {
      all_.clocks.emplace_back(term).force = Force::allows;
      const auto shift = static_cast<int>(length->count() / 1000 % whole_day) * distance->direction;
      for (ClockSpan& span : term.allowed) {
        span = {span.from + shift, span.until + shift};
      }
    }
    all_.clocks.push_back(std::move(term));
  }

  void add_days(OnDay term, const discourse::Distance* distance) {
    if (term.allowed.empty()) {
      return;
    }
    const Date today = evidence_.context.today();
    if (distance != nullptr) {
      all_.days.emplace_back(term).force = Force::allows;
    }
    // "Since Monday" ends today, though a look-up may stop sooner and go on later.
    const bool ends_today =
        call_ != nullptr &&
        (call_->is_exact || (call_->writes() && term.fact->footing.direction == Prefer::past));
    for (DateRange& days : term.allowed) {
      days.end = ends_today && !days.end && days.start < today ? today : days.end;
      const auto counted =
          distance != nullptr
              ? timeline::counted_from({.days = days}, distance->amount, distance->direction,
                                       evidence_.context, evidence_.policy)
              : std::nullopt;
      days = counted ? counted->days.value() : days;
    }
    all_.days.push_back(std::move(term));
  }

  void add_circumstances(std::size_t message) {
    constexpr std::size_t most_zones = 8;
    const auto& said = said_[message];
    for (const std::string_view name : said.zones) {
      const bool is_new = std::ranges::count(all_.zones, name, &Zone::name) == 0;
      if (const auto zone =
              is_new && all_.zones.size() < most_zones ? Zone::find(name) : std::nullopt) {
        all_.zones.push_back(*zone);
      }
    }
    all_.names_other_place = all_.names_other_place || said.names_other_place;
    if (said.speaker != Speaker::user || message < begin_) {
      return;
    }
    all_.nights = said.nights ? said.nights : all_.nights;
    // A correction that we do not read may be of the length.
    all_.length = said.corrects && message >= length_said_ ? std::nullopt : all_.length;
    const auto facts = std::ranges::equal_range(evidence_.read.facts, message, {}, &Fact::message);
    // "Which day?" was answered in words that we do not read.
    const bool was_asked_when = message > 0 && said_[message - 1].asks_when && !said.accepts;
    open_until_ = was_asked_when && (facts.empty() || said_[message - 1].corrects)
                      ? std::max(open_until_, message)
                      : open_until_;
    was_asked_when_ = was_asked_when_ || was_asked_when;
    open_until_ = facts.empty() && said.reopens ? std::max(open_until_, message + 1) : open_until_;
  }

  template <class Constraint>
  static bool replaces(const Constraint& later, const Constraint& term) {
    const Fact& fact = *later.fact;
    if (later.allowed == term.allowed) {
      return later.force == Force::replaced && fact.message >= term.fact->message &&
             &later != &term;
    }
    const bool is_later = fact.message > term.fact->message ||
                          (&fact > term.fact && term.fact->source && !term.fact->revises);
    // One day does not take the place of a range, but may move one of its ends.
    const bool amends = fact.kind != Kind::range && term.fact->kind == Kind::range &&
                        term.fact->clocks.empty() && term.fact->reading &&
                        term.fact->reading->grain == Grain::day;
    return later.binds() && is_later && !amends &&
           (fact.revises || (!later.is_users && fact.is_accepted)) &&
           (later.end == End::end) == (term.end == End::end);
  }

  template <class Constraint>
  void overrule(std::vector<Constraint>& terms) const {
    for (Constraint& term : terms) {
      const auto echoes = [&term](const Constraint& other) {
        return other.allowed == term.allowed && other.fact->message > term.fact->message &&
               other.binds() && !other.fact->source;
      };
      if (std::ranges::any_of(terms,
                              [&term](const Constraint& other) { return replaces(other, term); }) &&
          std::ranges::none_of(terms, echoes)) {
        term.force = Force::replaced;
      } else if (term.binds() && term.fact->message < open_until_) {
        term.force = Force::allows;
      }
    }
  }

  // A time of day asks for no day if another may be meant, and a later day may move one end of a
  // range.
  void free_implied_days() {
    const auto names_day = [](const OnDay& one) {
      return one.fact->form != Form::clock && one.fact->form != Form::present;
    };
    const bool has_own_day = open_until_ > 0 || was_asked_when_ || evidence_.is_partial ||
                             std::ranges::any_of(all_.days, names_day);
    for (OnDay& term : all_.days) {
      const Fact& fact = *term.fact;
      const bool is_range = fact.form == Form::festival || (!term.is_one_day() && fact.reading &&
                                                            fact.reading->grain == Grain::day);
      const bool is_amended =
          is_range && std::ranges::any_of(all_.days, [&](const OnDay& other) {
            return other.is_users && names_day(other) && other.fact->message > fact.message;
          });
      if (term.force > Force::allows &&
          (is_amended || (fact.form == Form::clock && (fact.source || has_own_day)))) {
        term.force = Force::allows;
      }
    }
  }

  const Evidence& evidence_;
  const std::vector<discourse::History::Said>& said_;
  Constraints& all_;
  std::size_t begin_;
  const Arguments* call_;
  /// Nothing before this message binds.
  std::size_t open_until_ = 0;
  std::size_t last_dated_ = 0;
  std::size_t length_said_ = 0;
  int lengths_ = 0;
  bool was_asked_when_ = false;
  /// An amount before or after something that has yet to be dated.
  const Fact* pending_ = nullptr;
};

}  // namespace

Ground Term::ground() const {
  return {is_users ? Ground::Source::user : Ground::Source::agreed, fact->text};
}

Constraints::Constraints(const Evidence& evidence, const Arguments* call)
    : binding(evidence, call) {
  Gathering(evidence, *this, call).run();
}

}  // namespace nowline::check
