#include "call/call.hpp"

// Our edit must never be why a request fails. One that was refused cost nothing, so it goes again
// with less of ours in it.
namespace nowline::call {

void Call::replace_header(std::string_view name, std::string value) {
  replaced_.emplace_back(name, request_.headers[name]);
  value.empty() ? request_.headers.remove(name) : request_.headers.set(name, std::move(value));
}

bool Call::send_again(int status) {
  if ((status != 400 && status != 422) || first_ || !review_ || collected_ ||
      record_.edit_refused) {
    return false;
  }

  conversation::Prepared& prepared = outgoing_.value().prepared.value();
  if (auto without_reasoning = std::exchange(prepared.last_resort, {})) {
    prepared.splices = *std::move(without_reasoning);
    record_.warnings.emplace_back(
        "The provider refused it, so it went again without its signed reasoning.");
    sending_ = outgoing_->body(false);
  } else if (!prepared.splices.empty()) {
    record_.edit_refused = status;
    sending_ = {as_it_came()};
    for (auto& [name, value] : std::exchange(replaced_, {})) {
      replace_header(name, std::move(value));
    }
  } else {
    return false;
  }
  // With the same key, a provider would only repeat its refusal.
  request_.headers.remove("idempotency-key");
  return true;
}

void Call::accept_unedited() {
  Outgoing& outgoing = outgoing_.value();
  batch_.withdrawn = outgoing.conversation.streamed ? outgoing.open_entry().key : "";
  outgoing.forget_edits();
  if (outgoing.conversation.streamed && request_.purpose == Purpose::answer) {
    batch_.provisional = outgoing.open_entry();
  }
  record_.warnings.push_back(
      fmt::format("The provider refused the request with the guard and the notes ({}), and took it "
                  "without them.",
                  record_.edit_refused.value()));
}

}  // namespace nowline::call
