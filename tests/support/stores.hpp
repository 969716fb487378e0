#pragma once

#include <cstdlib>
#include <map>

#include "scratch_folder.hpp"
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

  std::multimap<std::string, std::string> settings() const {
    return {url_.empty() ? std::pair("data_dir", folder_.path().string())
                         : std::pair("store", url_)};
  }
  std::unique_ptr<Store> open_again() const {
    return std::make_unique<Store>(url_, folder_.path());
  }
  std::unique_ptr<Connection> connect() const {
    return url_.empty() ? open_sqlite(folder_.path() / "nowline.db") : open_postgresql(url_);
  }
  void write(const Batch& batch) const { store->write({&batch, 1}); }

  std::unique_ptr<Store> store;

 private:
  std::string url_;
  ScratchFolder folder_;
};

}  // namespace nowline::store
