#pragma once

#include <cstdlib>
#include <filesystem>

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
    std::string pattern = testing::TempDir() + "nowline-XXXXXX";
    folder_ = mkdtemp(pattern.data());
    if (const char* url = std::getenv("NOWLINE_TEST_POSTGRESQL");
        url != nullptr && GetParam() == "postgresql") {
      url_ = url;
      connect()->run("DROP SCHEMA public CASCADE");
      connect()->run("CREATE SCHEMA public");
    }
    store = open_again();
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::unique_ptr<Store> open_again() const { return std::make_unique<Store>(url_, folder_); }
  std::unique_ptr<Connection> connect() const {
    return url_.empty() ? open_sqlite(folder_ / "nowline.db") : open_postgresql(url_);
  }
  void write(const Batch& batch) const { store->write({&batch, 1}); }

  std::unique_ptr<Store> store;

 private:
  std::string url_;
  std::filesystem::path folder_;
};

}  // namespace nowline::store
