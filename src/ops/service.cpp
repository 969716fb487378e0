#include "ops/service.hpp"

#include <algorithm>

#include "text/text.hpp"

namespace nowline::ops {

Service::Service(Settings given, const Clock& source, std::shared_ptr<Storage> shared)
    : settings(std::move(given)),
      clock(source),
      storage(shared ? std::move(shared) : std::make_shared<Storage>(settings)) {
  for (const Settings& own : settings.profiles) {
    profiles_.push_back(std::make_unique<Service>(own, clock, storage));
  }
}

Service* Service::find_profile(std::string_view name) {
  if (name.empty() || name == settings.profile) {
    return this;
  }
  const auto found = std::ranges::find_if(
      profiles_, [name](const auto& one) { return one->settings.profile == name; });
  return found == profiles_.end() ? nullptr : found->get();
}

Service& Service::profile(std::string_view name) {
  Service* found = find_profile(name);
  if (found == nullptr) {
    throw Error(ErrorCode::not_found,
                "There is no profile " + text::quoted(name) +
                    ". Give it a [profiles.NAME] table in the settings file.");
  }
  return *found;
}

}  // namespace nowline::ops
