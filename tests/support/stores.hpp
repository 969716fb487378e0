#pragma once

#include <cstdlib>
#include <map>

#include "scratch_folder.hpp"
#include "settings/settings.hpp"
#include "store/connection.hpp"
#include "store/store.hpp"
#include "testing.hpp"

namespace nowline::store {

/// Each test gets an empty store of each kind. PostgreSQL is among them when
/// NOWLINE_TEST_POSTGRESQL has its URL, as tests/store/test_postgresql.py sees to.
class StoreContract : public testing::TestWithParam<std::string> {
 public:
  static std::vector<std::string> kinds() {
    return std::getenv("NOWLINE_TEST_POSTGRESQL") == nullptr
               ? std::vector<std::string>{"sqlite"}
               : std::vector<std::string>{"sqlite", "postgresql"};
  }

 protected:
  void SetUp() override {
    if (const char* url = std::getenv("NOWLINE_TEST_POSTGRESQL");
        url != nullptr && GetParam() == "postgresql") {
      url_ = url;
      connect()->run("DROP SCHEMA public CASCADE");
      connect()->run("CREATE SCHEMA public");
    }
    store = open_again();
  }

  Settings settings() const {
    return {.data_dir = folder_.path(), .store = url_, .store_deadline_ms = 60'000};
  }
  std::unique_ptr<Store> open_again(Retention retention = {0, 0},
                                    std::size_t cache_bytes = 0) const {
    return std::make_unique<Store>(url_, folder_.path(), retention, cache_bytes);
  }
  std::unique_ptr<Connection> connect() const {
    return url_.empty() ? open_sqlite(folder_.path() / "nowline.db") : open_postgresql(url_);
  }
  static void write(Store& to, call::Batch batch) {
    Deadline patient(60'000);
    ASSERT_EQ(to.save(std::move(batch), patient), "");
  }
  void write(call::Batch batch) const { write(*store, std::move(batch)); }

  std::unique_ptr<Store> store;

 private:
  std::string url_;
  ScratchFolder folder_;
};

}  // namespace nowline::store
