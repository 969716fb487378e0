#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "call/cache.hpp"
#include "http/post.hpp"
#include "nowline/clock.hpp"
#include "retrieval/collections.hpp"
#include "settings/settings.hpp"
#include "store/collection_tables.hpp"
#include "store/store.hpp"
#include "store/variable_table.hpp"

namespace nowline::ops {

/// What all of a tenant's profiles share.
struct Storage {
  explicit Storage(const Settings& settings);
  /// A named tenant's. The cache is one for all, and keeps their entries apart.
  Storage(const Settings& settings, const Storage& usual);

  std::shared_ptr<call::Cache> cache;
  store::Store store;
  store::CollectionTables library{store.database()};
  retrieval::Collections collections{library};
  http::Post post;
  std::atomic<bool> warned_of_unread = false;
};

/// What every operation and every gateway request runs against. Threads may share one.
class Service {
 public:
  /// The clock must outlive the service.
  Service(Settings given, const Clock& source, std::shared_ptr<Storage> shared = {});

  /// Itself for an empty name or its own. Null if there is none.
  Service* find_profile(std::string_view name);
  /// Throws Error if there is none.
  Service& profile(std::string_view name);

  /// Itself for an empty name or "default". Any other is made when it is first asked for, and
  /// given to `on_new` before anyone else has it. Throws Error if the name is unfit.
  Service& tenant(std::string_view name, const std::function<void(Service&)>& on_new = {});
  /// Likewise, but it throws Error unless the tenant has a table or a token.
  Service& known_tenant(std::string_view name);
  /// Itself, and those that have been made.
  std::vector<Service*> tenants();

  const Settings settings;
  const Clock& clock;
  const std::shared_ptr<Storage> storage;
  store::Store& store = storage->store;
  store::VariableTable variables{store.database(), settings.profile};
  retrieval::Collections& collections = storage->collections;
  /// Empty in a library.
  http::Post& post = storage->post;

 private:
  std::vector<std::unique_ptr<Service>> profiles_;
  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<Service>, std::less<>> tenants_;
};

}  // namespace nowline::ops
