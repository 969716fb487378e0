#pragma once

#include <memory>

#include "call/cache.hpp"
#include "http/post.hpp"
#include "nowline/clock.hpp"
#include "retrieval/collections.hpp"
#include "settings/settings.hpp"
#include "store/collection_tables.hpp"
#include "store/store.hpp"
#include "store/variable_table.hpp"

namespace nowline::ops {

/// What all of a server's profiles share.
struct Storage {
  explicit Storage(const Settings& settings)
      : store(settings.store, settings.data_dir,
              {settings.retention_days, settings.audit_retention_days}, settings.cache_bytes() / 4),
        cache(settings.cache_bytes() / 4 * 3) {}

  store::Store store;
  call::Cache cache;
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
};

}  // namespace nowline::ops
