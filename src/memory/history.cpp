#include "memory/history.hpp"

#include <algorithm>
#include <optional>

#include "check/claims.hpp"
#include "language/language.hpp"

namespace nowline::memory {

std::string for_replay(std::string_view message, std::optional<Instant> said_at,
                       const TimeContext& context, const Policy& policy) {
  const TimeContext then(said_at.value_or(context.as_of()), context.zone());
  const auto& wording = Language::of({}, message).wording();
  const std::string mark =
      said_at ? wording.say("past", then.today().iso()) : wording.say("past_undated");
  const auto anchored = [&](std::string_view part) {
    return said_at ? anchor(part, then, policy).text : std::string(part);
  };

  const std::vector<Mention> mentions = scan(message, context, policy);
  const std::vector<check::Claim> of_now = check::claims_of_now(message, mentions, context);
  std::string replayed;
  std::size_t copied = 0;
  // A statement has its own date, so it is the text between statements that is anchored.
  for (const check::Claim& claim : check::claims_in(message, mentions, context)) {
    const bool is_of_now =
        std::ranges::binary_search(of_now, claim.stated, {}, &check::Claim::stated);
    if ((!is_of_now && !check::is_marked_as_past(message, claim)) || claim.bytes.begin < copied) {
      continue;
    }
    replayed += anchored(message.substr(copied, claim.bytes.begin - copied));
    replayed += message.substr(claim.bytes.begin, claim.bytes.end - claim.bytes.begin);
    copied = claim.bytes.end;

    // "Today is Sunday" is true again a week later, but not of the day that it was about.
    const bool another_day = claim.truth.is_one_day() && then.today() != context.today();
    if (is_of_now && (!claim.is_true() || another_day)) {
      replayed += wording.say("space") + mark;
    }
  }
  return replayed + anchored(message.substr(copied));
}

}  // namespace nowline::memory
