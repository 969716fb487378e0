#pragma once

#include "conversation/conversation.hpp"
#include "conversation/ledger.hpp"
#include "text/digest.hpp"

// Reads what format 1 of the store holds. Its keys are hashes of messages that were never stored,
// so no migration could rewrite them: they can only be made again from a client's request.
namespace nowline::conversation::first_format {

/// The turn, the turn before, all the turns before and the zone.
constexpr std::size_t key_bytes = 32;

class Keys {
 public:
  Keys(const Digest& scope, const Digest& zone) : scope_(scope), zone_(zone) {}

  /// For each turn that has an answer, in order: its key with that answer, and with none.
  std::pair<std::string, std::string> next(const Turn& turn);

 private:
  Digest scope_;
  Digest zone_;
  Digest previous_;
  Digest history_;
};

std::string answered_key(std::string_view open, const Answer& answer);
/// Nothing for a later format's.
std::optional<Setup> setup_in(std::string_view encoded);
std::optional<Quotation> quotation_in(std::string_view note);

}  // namespace nowline::conversation::first_format
