#pragma once

#include <utility>

#include "http/post.hpp"
#include "nowline/clock.hpp"
#include "retrieval/collections.hpp"
#include "settings/settings.hpp"
#include "store/collection_tables.hpp"
#include "store/store.hpp"
#include "store/variable_table.hpp"

namespace nowline::ops {

/// What every operation and every gateway request runs against. Threads may share one.
struct Service {
  /// The clock must outlive the service.
  Service(Settings given, const Clock& source)
      : settings(std::move(given)),
        clock(source),
        store(settings.store, settings.data_dir,
              {settings.retention_days, settings.audit_retention_days}) {}

  const Settings settings;
  const Clock& clock;
  store::Store store;
  store::VariableTable variables{store.database()};
  store::CollectionTables library{store.database()};
  retrieval::Collections collections{library};
  /// Empty in a library.
  http::Post post;
};

}  // namespace nowline::ops
