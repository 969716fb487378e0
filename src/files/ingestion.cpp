#include "files/ingestion.hpp"

#include <set>

#include "files/page.hpp"
#include "files/program.hpp"
#include "files/table.hpp"
#include "files/text_file.hpp"

namespace nowline::files {
namespace {

/// One of the paths that were given.
struct Root {
  std::vector<Entry> entries;
  DefaultDates defaults;
  /// It marks its documents. A digest, so that hits do not show where the folder is.
  std::string source;
  /// The files that could not be read, whose documents therefore stay.
  std::set<std::string, std::less<>> unread;

  bool keeps(std::filesystem::path path) const {
    while (!path.empty() && !unread.contains(path.native())) {
      path = path.parent_path();
    }
    return !path.empty();
  }
};

class Run {
 public:
  Run(const Ingestion& job, const ops::Ingest& request, const ops::Context& context)
      : job_(job), intake_(request, context) {
    result_.dry_run = request.dry_run;
    for (const std::filesystem::path path : job.paths) {
      roots_.push_back(
          {entries_at(path),
           {job.default_date, path, intake_.context()},
           path == "-"
               ? ""
               : fmt::format("{:016x}", retrieval::hash_of(
                                            (weakly_canonical(absolute(path)) / "").native()))});
      files_ += roots_.back().entries.size();
    }
  }

  Ingested finish() && {
    std::size_t done = 0;
    for (Root& root : roots_) {
      for (const Entry& entry : root.entries) {
        take(entry, root);
        job_.on_progress("files read", ++done, files_);
      }
    }
    store_pages();
    // With drafts alone there may still be something to remove.
    if (!has_stored_ && !(job_.sync && result_.failures.empty() && files_ > 0)) {
      refuse_all();
    }
    if (job_.sync) {
      remove_those_gone();
    }
    result_.dated_by.assign(dated_by_.begin(), dated_by_.end());
    return std::move(result_);
  }

 private:
  void take(const Entry& entry, Root& root) {
    if (entry.form == Form::other) {
      result_.skipped.push_back({entry.file, "other_type", "It is of a type that is not read."});
      return;
    }
    // A transaction for each page would take most of the time.
    constexpr std::size_t most_waiting = 500;
    if (entry.form == Form::table || intake_.waiting() >= most_waiting) {
      store_pages();
    }
    try {
      entry.form == Form::table ? take_table(entry, root) : take_page(entry, root);
    } catch (const MissingProgram& error) {
      fail(entry, root, "needs_program", error);
    } catch (const Error& error) {
      intake_.discard();
      if (error.code() == ErrorCode::store_failed || error.code() == ErrorCode::upstream_failed ||
          (files_ == 1 && !entry.is_in_folder)) {
        job_.on_left_out({entry.file, "refused", "failed"});
        throw;
      }
      fail(entry, root, "refused", error);
    }
  }

  void take_table(const Entry& entry, const Root& root) {
    read_table(entry.file, {.path = entry.file == "-" ? "" : entry.path, .source = root.source},
               intake_);
    for (const ops::Intake::Document& document : intake_.accept()) {
      ids_.insert(document.front().id);
    }
    store();
  }

  void take_page(const Entry& entry, Root& root) {
    Page page = read_page(entry, root.defaults, intake_);
    if (page.state == Page::State::undated) {
      fail(entry, root, "undated",
           {ErrorCode::invalid_document,
            "It has no created_at. Give a date in its front matter, its name or a labelled line, "
            "or use --default-date."});
    } else if (page.state == Page::State::draft) {
      result_.skipped.push_back({entry.file, "draft", "It is a draft."});
    } else if (page.state == Page::State::empty) {
      result_.skipped.push_back({entry.file, "no_text",
                                 entry.form == Form::pdf
                                     ? "It has no text. A scan needs OCR first."
                                     : "It has no text, or only lists other pages."});
    } else {
      page.fields["id"] = id_for(page, entry);
      page.details.path = entry.path;
      page.details.source = root.source;
      const std::string dated_by = page.details.dated_by.value().front().second;
      intake_.add(page.fields, entry.file.native() + ":1", std::move(page.details));
      ids_.insert(intake_.accept().front().front().id);
      ++dated_by_[dated_by];
    }
  }

  // Docusaurus has one id in each version's folder, and two folders may each have an index.md.
  std::string id_for(const Page& page, const Entry& entry) const {
    const Json own = page.fields.value("id", Json());
    for (const std::string& id : {own.is_null() ? entry.path : to_plain_text(own), entry.path}) {
      if (!ids_.contains(id)) {
        return id;
      }
    }
    return entry.file;
  }

  void fail(const Entry& entry, Root& root, std::string_view reason, const Error& error) {
    root.unread.insert(entry.path);
    // A folder of pages often holds attachments that nobody meant to ingest.
    const bool is_attachment =
        entry.is_in_folder && (entry.form > Form::text || has_extension(entry.file, "mdx"));
    auto& list = is_attachment ? result_.skipped : result_.failures;
    job_.on_left_out(list.emplace_back(Ingested::Left{entry.file, reason, error.what()}));
  }

  void store_pages() {
    if (intake_.waiting() > 0) {
      store();
    }
  }

  void store() {
    const ops::Ingest::Result stored = intake_.store([this](std::size_t done, std::size_t all) {
      job_.on_progress("chunks embedded", done, all);
    });
    result_.stored += stored.stored;
    result_.unchanged += stored.unchanged;
    result_.taken_over += stored.taken_over;
    result_.still_to_come += stored.still_to_come;
    result_.collection = stored.collection;
    has_stored_ = true;
  }

  [[noreturn]] void refuse_all() {
    std::vector<Ingested::Left> all = result_.failures;
    std::ranges::copy_if(result_.skipped, std::back_inserter(all),
                         [](const auto& one) { return one.reason != "other_type"; });
    if (all.empty()) {
      throw Error(ErrorCode::invalid_request,
                  fmt::format("There is no file there with one of these extensions: {}.",
                              readable_extensions));
    }
    throw ops::ErrorWithFindings(ErrorCode::invalid_document,
                                 all.size() == 1 ? all.front().message : "No file could be stored.",
                                 all);
  }

  // The first release kept no path, but a page's id was its place in its folder. Those pages are
  // taken for these folders', unless the collection shows signs of another.
  void place(std::vector<std::string> ids, bool has_other_paths) {
    const auto may_have_left = [this](const std::filesystem::path& page) {
      const auto is_kept = [&page](const Root& root) { return root.keeps(page); };
      const auto is_folder = [](const std::string& path) {
        return std::filesystem::is_directory(path);
      };
      return has_extension(page, "md markdown txt") && page.is_relative() &&
             page.native().find("://") == std::string::npos &&
             std::ranges::none_of(roots_, is_kept) && std::ranges::any_of(job_.paths, is_folder);
    };
    const auto others = std::ranges::stable_partition(ids, may_have_left).begin();
    const bool are_ours = !has_other_paths && others - ids.begin() <= std::ssize(ids_);
    result_.removed.insert(result_.removed.end(), ids.begin(), are_ours ? others : ids.begin());
    result_.of_unknown_path.assign(are_ours ? others : ids.begin(), ids.end());
  }

  void remove_those_gone() {
    retrieval::Collections& collections = intake_.context().service.collections;
    const std::string& name = intake_.request().collection;
    if (!collections.find(name)) {
      return;
    }
    std::vector<std::string> unplaced;
    bool has_other_paths = false;
    constexpr int at_once = 1000;
    for (auto some = collections.documents(name, "", at_once); !some.empty();
         some = collections.documents(name, std::string(some.back().id), at_once)) {
      for (const retrieval::Passage& document : some) {
        const auto root =
            std::ranges::find(roots_, std::string_view(document.details.source), &Root::source);
        if (root != roots_.end() && !root->source.empty() && !ids_.contains(document.id) &&
            !root->keeps(std::string(document.details.path))) {
          result_.removed.push_back(document.id);
        }
        has_other_paths =
            has_other_paths || (root == roots_.end() && !document.details.source.empty());
        if (!document.details.about && document.details.source.empty() &&
            !ids_.contains(document.id)) {
          unplaced.push_back(document.id);
        }
      }
    }
    place(std::move(unplaced), has_other_paths);
    if (!result_.dry_run && !result_.removed.empty()) {
      collections.erase(name, result_.removed);
    }
    result_.collection = {collections.get(name)};
  }

  const Ingestion& job_;
  ops::Intake intake_;
  std::vector<Root> roots_;
  std::size_t files_ = 0;
  std::set<std::string> ids_;
  std::map<std::string, std::size_t> dated_by_;
  bool has_stored_ = false;
  Ingested result_;
};

}  // namespace

Ingested Ingestion::run(const ops::Ingest& request, const ops::Context& context) const {
  return Run(*this, request, context).finish();
}

}  // namespace nowline::files
