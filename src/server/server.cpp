#include "server/server.hpp"

#include <algorithm>
#include <csignal>
#include <list>
#include <thread>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fmt/format.h>
#include <poll.h>
#include <sys/resource.h>

#include "language/evaluate/workdays.hpp"
#include "nowline/error.hpp"
#include "server/session.hpp"
#include "text/text.hpp"

namespace nowline::server {
namespace {

using asio::ip::tcp;
using boost::system::error_code;

constexpr std::chrono::milliseconds tick{100};
#ifdef POLLRDHUP
constexpr short peer_closed = POLLRDHUP;
#else
// It also comes for a client that has sent its next request, and a byte ahead does that no harm.
constexpr short peer_closed = POLLIN;
#endif

/// One I/O thread and its connections.
class Loop {
 public:
  explicit Loop(Shared& shared) : shared_(shared) {
    // The first look-up starts a thread, and to fail at that during a request would end the loop.
    tcp::resolver(context_).async_resolve("127.0.0.1", "0", asio::detached);
    schedule_round();
  }

  asio::io_context& context() { return context_; }

  /// Until it has drained, or is told to stop.
  void run(const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [this] { context_.stop(); });
    while (!context_.stopped()) {
      try {
        context_.run();
      } catch (const std::bad_alloc&) {
        schedule_round();  // It may have been the round that failed.
      }
    }
  }

  /// From any thread.
  void adopt(tcp::socket socket) {
    const bool over_limit = ++shared_.metrics.connections > shared_.settings.max_connections;
    asio::post(context_, [this, over_limit, own = std::move(socket)]() mutable {
      const auto session = sessions_.emplace(sessions_.end(), shared_, pool_, std::move(own));
      session->over_limit = over_limit;
      asio::co_spawn(context_, session->run(), [this, session](const std::exception_ptr& thrown) {
        report(thrown);
        sessions_.erase(session);
        --shared_.metrics.connections;
      });
    });
  }

 private:
  void report(const std::exception_ptr& thrown) const {
    try {
      if (thrown) {
        std::rethrow_exception(thrown);
      }
    } catch (const TransportError&) {
      shared_.log.write(Log::Level::debug, "client_left");
    } catch (const std::exception& error) {
      shared_.log.write(Log::Level::error, "connection_failed", {{"message", error.what()}});
    }
  }

  void schedule_round() {
    timer_.expires_after(tick);
    timer_.async_wait([this](const error_code& replaced) {
      if (replaced) {
        return;
      }
      const auto now = steady_clock::now();
      enforce_deadlines(now);
      cancel_for_departed_clients();
      pool_.drop_expired(now);
      apply_retention();
      warn_of_calendars_daily();
      if (!shared_.draining || !sessions_.empty()) {
        schedule_round();
      }
    });
  }

  // For when there are no requests to do it.
  void apply_retention() {
    Shared& shared = shared_;
    const Instant now = shared.service.clock.now();
    for (ops::Service* tenant : shared.service.tenants()) {
      if (tenant->store.is_due_pruning(now)) {
        tenant->store.save({.received_at = now}, [&shared](const std::string& failure) {
          if (!failure.empty()) {
            shared.metrics.count_failure("store");
            shared.log.write(Log::Level::error, "retention_failed", {{"message", failure}});
          }
        });
      }
    }
  }

  void warn_of_calendars_daily() {
    const Date today =
        Zone::utc().at(shared_.settings.now.value_or(shared_.service.clock.now())).date;
    if (shared_.calendars_checked.exchange(today) == today) {
      return;
    }
    for (const auto& [region, uncovered] :
         language::calendars_ending(shared_.settings.policy, today)) {
      shared_.log.write(
          Log::Level::warning, "calendar_ends",
          {{"message", fmt::format("The {} calendar has no business days from {}. Upgrade nowline, "
                                   "or add that year with --calendar.",
                                   region, uncovered.iso())}});
    }
  }

  void enforce_deadlines(steady_clock::time_point now) {
    if (shared_.draining && !drain_ends_) {
      drain_ends_ = now + std::chrono::seconds(shared_.settings.drain_seconds);
    }
    for (Session& session : sessions_) {
      session.client.enforce_deadline(now);
      if (session.upstream) {
        session.upstream->enforce_deadline(now);
      }
      if (drain_ends_ && (session.client.is_between_messages() || now >= *drain_ends_)) {
        abandon(session);
      }
    }
  }

  // While a session waits on its upstream, nothing else is reading its client's socket.
  void cancel_for_departed_clients() {
    std::vector<Session*> waiting;
    std::vector<pollfd> sockets;
    for (Session& session : sessions_) {
      if (session.upstream && session.request().is_complete) {
        waiting.push_back(&session);
        sockets.push_back({session.client.descriptor(), peer_closed, 0});
      }
    }
    if (!sockets.empty() && poll(sockets.data(), sockets.size(), 0) > 0) {
      for (std::size_t index = 0; index < sockets.size(); ++index) {
        // One that has only closed its sending half looks the same until it is sent something.
        if (sockets[index].revents == peer_closed) {
          waiting[index]->send_a_byte_ahead();
        } else if (sockets[index].revents != 0) {
          abandon(*waiting[index]);
        }
      }
    }
  }

  static void abandon(Session& session) {
    session.client_left = true;
    session.client.close();
    if (session.upstream) {
      session.upstream->close();
    }
  }

  Shared& shared_;
  asio::io_context context_{1};
  asio::steady_timer timer_{context_};
  Pool pool_;
  std::list<Session> sessions_;
  std::optional<steady_clock::time_point> drain_ends_;
};

/// Accepts connections on the first loop's thread, and deals them out in turn.
class Listener {
 public:
  Listener(Shared& shared, std::list<Loop>& loops)
      : shared_(shared),
        loops_(loops),
        next_(loops.begin()),
        acceptor_(loops.front().context()),
        pause_(loops.front().context()),
        signals_(loops.front().context(), SIGTERM, SIGINT) {
    bind(shared.settings.listen);
    signals_.async_wait([this](const error_code& /*error*/, int /*signal*/) {
      shared_.log.write(Log::Level::info, "draining");
      shared_.draining = true;
      acceptor_.close();
      signals_.clear();  // A second signal ends the process at once.
    });
    accept();
  }

  const std::string& url() const { return url_; }

 private:
  void bind(const std::string& address) {
    const std::size_t colon = address.rfind(':');
    const auto port = colon == std::string::npos
                          ? std::nullopt
                          : text::integer(std::string_view(address).substr(colon + 1));
    if (!port || *port < 0 || *port > 65535 || colon == 0) {
      throw Error(ErrorCode::invalid_setting,
                  text::quoted(address) +
                      " is not an address to listen on. Write HOST:PORT, such as 127.0.0.1:8787.");
    }
    std::string host = address.substr(0, colon);
    std::erase_if(host, [](char character) { return character == '[' || character == ']'; });

    try {
      const tcp::endpoint endpoint =
          *tcp::resolver(acceptor_.get_executor())
               .resolve(host, std::to_string(*port), tcp::resolver::passive)
               .begin();
      acceptor_ = tcp::acceptor(acceptor_.get_executor(), endpoint);
    } catch (const boost::system::system_error& error) {
      throw Error(ErrorCode::invalid_setting,
                  fmt::format("Cannot listen on {}: {}. Give another address with --listen.",
                              address, error.code().message()));
    }
    const tcp::endpoint bound = acceptor_.local_endpoint();
    shared_.listens_on_loopback = bound.address().is_loopback();
    url_ = fmt::format("http://{}:{}", address.substr(0, colon), bound.port());
    shared_.log.write(Log::Level::info, "listening", {{"url", url_ + "/v1"}, {"inspector", url_}});
  }

  void accept() {
    next_ = std::next(next_) == loops_.end() ? loops_.begin() : std::next(next_);
    acceptor_.async_accept(next_->context(), [this](const error_code& error, tcp::socket socket) {
      if (!acceptor_.is_open()) {
        return;
      }
      if (!error) {
        next_->adopt(std::move(socket));
        accept();
        return;
      }
      // Most likely there are no file descriptors left, and trying again at once would only spin.
      shared_.log.write(Log::Level::error, "accept_failed", {{"message", error.message()}});
      pause_.expires_after(tick);
      pause_.async_wait([this](const error_code& /*error*/) { accept(); });
    });
  }

  Shared& shared_;
  std::list<Loop>& loops_;
  std::list<Loop>::iterator next_;
  tcp::acceptor acceptor_;
  asio::steady_timer pause_;
  asio::signal_set signals_;
  std::string url_;
};

// Each stream needs two, and the usual soft limit is 1,024.
void raise_file_limit() {
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

[[noreturn]] void refuse_threads(unsigned count, const std::exception& error) {
  throw Error(ErrorCode::invalid_setting,
              fmt::format("Cannot start {} threads for connections, each with one for look-ups: "
                          "{}. Give fewer with --threads, or raise the system's limit.",
                          count, error.what()));
}

}  // namespace

void serve(ops::Service& service, const std::function<void(const std::string&)>& on_listening) {
  raise_file_limit();
  // A log that nobody reads any more, or a file at its size limit, must cost no request.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  Shared shared(service);

  std::list<Loop> loops;
  const unsigned count = shared.settings.threads > 0
                             ? shared.settings.threads
                             : std::max(std::thread::hardware_concurrency(), 1U);
  try {
    while (loops.size() < count) {
      loops.emplace_back(shared);
    }
  } catch (const boost::system::system_error& error) {
    refuse_threads(count, error);
  }
  const Listener listener(shared, loops);
  if (on_listening) {
    on_listening(listener.url());
  }
  try {
    std::vector<std::jthread> threads;
    for (Loop& loop : loops) {
      threads.emplace_back([&loop](const std::stop_token& stop) { loop.run(stop); });
    }
    std::ranges::for_each(threads, &std::jthread::join);
  } catch (const std::system_error& error) {
    refuse_threads(count, error);
  }
  // Their last steps may still be handing over to a loop.
  for (Lanes* lanes : {&shared.calls, &shared.operations}) {
    lanes->small.join();
    lanes->large.join();
  }
  shared.close_stores();
  shared.log.write(Log::Level::info, "stopped");
}

}  // namespace nowline::server
