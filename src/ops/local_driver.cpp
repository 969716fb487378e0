#include "ops/local_driver.hpp"

#include "ops/passages.hpp"

namespace nowline::ops {

void retrieve_for(call::Call& call, Service& service) {
  const call::Request& request = call.request();
  conversation::Passages passages;
  try {
    passages = passages_for(service, request.collection, call.question(),
                            service.settings.model(call.record().model).knowledge_cutoff,
                            request.context, request.policy);
  } catch (const std::exception& error) {
    call.add_failure(error.what());
  }
  call.on_passages(std::move(passages));
}

std::string drive(call::Call& call, Service& service, store::Deadline& deadline) {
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
        retrieve_for(call, service);
        break;
      case call::Need::save:
        failure = service.store.save(call.take_batch(), deadline);
        break;
      default:
        return failure;
    }
  }
}

}  // namespace nowline::ops
