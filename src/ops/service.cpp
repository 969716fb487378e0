#include "ops/service.hpp"

#include <algorithm>

#include "store/token_table.hpp"
#include "text/text.hpp"

namespace nowline::ops {

Storage::Storage(const Settings& settings)
    : cache(std::make_shared<call::Cache>(settings.cache_bytes() / 4 * 3)),
      store(settings.store, settings.data_dir,
            {settings.retention_days, settings.audit_retention_days}, settings.cache_bytes() / 4) {
  store.on_erasure = [this] { cache->clear(); };
}

Storage::Storage(const Settings& settings, const Storage& usual)
    : cache(usual.cache),
      store(usual.store, settings.tenant, settings.data_dir,
            {settings.retention_days, settings.audit_retention_days}),
      post(usual.post) {
  store.on_erasure = [this] { cache->clear(); };
}

Service::Service(Settings given, const Clock& source, std::shared_ptr<Storage> shared)
    : settings(std::move(given)),
      clock(source),
      storage(shared ? std::move(shared) : std::make_shared<Storage>(settings)) {
  for (const Settings& own : settings.profiles) {
    profiles_.push_back(std::make_unique<Service>(own, clock, storage));
  }
}

Service& Service::tenant(std::string_view name, const std::function<void(Service&)>& on_new) {
  if (name.empty() || name == default_tenant) {
    return *this;
  }
  const std::lock_guard lock(mutex_);
  if (const auto known = tenants_.find(name); known != tenants_.end()) {
    return *known->second;
  }
  const auto table = std::ranges::find(settings.tenants, name, &Settings::tenant);
  const Settings own = table != settings.tenants.end() ? *table : settings.of_tenant(name);
  auto made = std::make_unique<Service>(own, clock, std::make_shared<Storage>(own, *storage));
  if (on_new) {
    on_new(*made);
  }
  return *tenants_.emplace(name, std::move(made)).first->second;
}

Service& Service::known_tenant(std::string_view name) {
  if (!name.empty() && name != default_tenant &&
      std::ranges::count(settings.tenants, name, &Settings::tenant) == 0 &&
      std::ranges::count(store::TokenTable(store.database()).all(), name, &store::Token::tenant) ==
          0) {
    throw Error(ErrorCode::not_found, "There is no tenant " + text::quoted(name) +
                                          ". Make one with `nowline token create --tenant NAME`.");
  }
  return tenant(name);
}

std::vector<Service*> Service::tenants() {
  const std::lock_guard lock(mutex_);
  std::vector<Service*> all = {this};
  for (const auto& [name, own] : tenants_) {
    all.push_back(own.get());
  }
  return all;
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
