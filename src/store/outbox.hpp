#pragma once

#include <list>
#include <span>

#include "call/batch.hpp"
#include "store/database.hpp"
#include "store/journal.hpp"
#include "store/workers.hpp"

namespace nowline::store {

/// The batches that the database does not have yet. It commits together whatever has come while it
/// was busy, and tries again until it succeeds. Meanwhile this process can read them here.
class Outbox {
 public:
  /// Called on any thread once the batch is in the journal or after the first try, with the
  /// failure's message or an empty one.
  using Done = std::function<void(const std::string& failure)>;
  /// All or nothing. Throws Error.
  using Write = std::function<void(std::span<const call::Batch* const>)>;

  /// `folder` is for batches that are overdue.
  /// `is_local` says that every process which reads the database can see that folder.
  Outbox(Write write, std::filesystem::path folder, bool is_local)
      : write_(std::move(write)), folder_(std::move(folder)), is_local_(is_local) {}
  ~Outbox() { close(); }

  /// For a server: keeps its thread, and where it can, a journal. `on_failure` hears of a try that
  /// failed with nobody waiting for it.
  void serve(Done on_failure) {
    on_failure_ = std::move(on_failure);
    writer_.linger();
    keeps_journal_ = is_local_;
  }
  /// If the last try failed, `done` is told so at once.
  void add(call::Batch batch, Done done);
  /// Puts what is waiting in files, where it outlives a killed process.
  void spill();
  /// Takes over the files of any process.
  void adopt_files();
  bool is_empty() {
    const std::lock_guard lock(mutex_);
    return waiting_.empty();
  }
  /// Waits until what is in the journal has had its first try, for one who reads the database.
  /// False if the database has failed to take something.
  bool settle();

  /// Makes one last try.
  void close();

  /// What a lookup's likely probe finds here, and what its others do.
  struct Unstored {
    /// Shared, since most lookups have no use for what the others find.
    struct Entries {
      std::vector<std::shared_ptr<const conversation::Entry>> entries;
      /// They point into the outbox, which keeps each for good.
      std::map<std::string_view, std::string_view> setups;
    };

    Entries likely;
    Entries others;
  };
  /// As a lookup in the database would, whose probes it extends to their parents.
  Unstored find(conversation::Lookup& lookup);
  std::optional<audit::StoredRecord> record(std::string_view id);

 private:
  struct Waiting {
    call::Batch batch;
    Done done;
    std::filesystem::path file;
    std::size_t size = 0;
    bool is_journaled = false;
  };

  void push(Waiting waiting, std::unique_lock<std::mutex>& lock);
  Unstored::Entries find_each(std::span<const conversation::Probe> probes,
                              std::vector<conversation::Probe>& parents) const;
  void drain();
  void remove_first();
  void adopt(const std::filesystem::path& file, std::span<const std::string> texts);

  Write write_;
  std::filesystem::path folder_;
  Done on_failure_;
  bool is_local_;
  bool keeps_journal_ = false;
  Journal journal_{folder_};
  std::once_flag adopted_;

  std::mutex mutex_;
  /// The writer has a reason to stop waiting.
  std::condition_variable stirred_;
  std::condition_variable tried_;
  /// How many batches have gone into the journal, and how many of those into the database.
  std::uint64_t journaled_ = 0;
  std::uint64_t released_ = 0;
  std::list<Waiting> waiting_;
  std::size_t size_ = 0;
  std::map<std::string, std::shared_ptr<const conversation::Entry>, std::less<>> entries_;
  std::map<std::string, std::string> setups_;
  std::string failure_;
  bool is_draining_ = false;
  bool is_urgent_ = false;
  bool is_closed_ = false;
  Workers writer_{1};
};

}  // namespace nowline::store
