#include "ops/batches.hpp"

#include "conversation/protocols/batches.hpp"
#include "ops/local_driver.hpp"

namespace nowline::ops {

NotedBatch note_batch(Service& service, std::string_view body, const call::Request& usual,
                      const std::function<void(const audit::Record&)>& on_record) {
  const conversation::BatchItems items(body);
  if (items.all.empty()) {
    return {};
  }

  // A store that is away costs the whole batch one wait, and not each of its requests.
  constexpr int deadlines = 40;
  constexpr std::size_t stored_together = 200;
  store::Deadline deadline(deadlines * service.settings.store_deadline_ms);
  NotedBatch noted{""};
  std::string& edited = noted.body.value();
  const char* copied = body.begin();
  for (std::size_t count = 0; const auto& [route, custom_id, own] : items.all) {
    call::Request request = usual;
    request.protocol = route.protocol;
    request.purpose = call::Purpose::prepare_only;
    request.custom_id = custom_id;
    request.body = own;
    call::Call call(service.settings, std::move(request));
    const bool waits = ++count % stored_together == 0 || count == items.all.size();
    if (std::string failure = drive(call, service, deadline, waits); !failure.empty()) {
      noted.failure = std::move(failure);
    }
    on_record(call.record());
    edited.append(copied, own.begin()).append(joined(call.request_body()));
    copied = own.end();
  }
  edited.append(copied, body.end());
  return noted;
}

}  // namespace nowline::ops
