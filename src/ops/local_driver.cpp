#include "ops/local_driver.hpp"

#include "ops/passages.hpp"
#include "text/text.hpp"

namespace nowline::ops {

void Retrieved::give_to(call::Call& call) {
  if (!failure.empty()) {
    call.lack_passages(std::move(failure));
  }
  call.on_passages(std::move(passages));
}

std::function<Retrieved()> search_for(const call::Call& call, Service& service) {
  // After a pasted document, the question comes last.
  constexpr std::size_t longest = 2000;
  const call::Request& request = call.request();
  return
      [collection = request.collection,
       question = std::string(text::suffix(call.question(), longest)), before = call.said_before(),
       cutoff = service.settings.model(call.record().model).knowledge_cutoff,
       context =
           Context{service, request.received_at, request.context, request.policy}]() -> Retrieved {
        try {
          return {passages_for(collection, question, before, cutoff, context)};
        } catch (const std::exception& error) {
          return {.failure = error.what()};
        }
      };
}

std::string drive(call::Call& call, Service& service, store::Deadline& deadline,
                  bool waits_for_save) {
  std::string failure;
  while (true) {
    switch (call.need()) {
      case call::Need::work:
        call.work();
        break;
      case call::Need::entries:
        call.on_entries(service.store.find(call.take_lookup(), deadline));
        break;
      case call::Need::passages:
        search_for(call, service)().give_to(call);
        break;
      case call::Need::save:
        if (waits_for_save) {
          failure = service.store.save(call.take_batch(), deadline);
        } else {
          service.store.save(call.take_batch(), store::Outbox::Done());
        }
        break;
      default:
        return failure;
    }
  }
}

}  // namespace nowline::ops
