#pragma once

#include <thread>

#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "server/upstreams.hpp"
#include "store/store.hpp"

// How a connection waits for other threads, and leaves its own to the others meanwhile.
namespace nowline::server {

/// `start` is given a callback for any thread to call. Gives nothing if that comes too late.
template <class Value, class Start>
Task<std::optional<Value>> await_within(store::Deadline& deadline, Start start) {
  // Only this thread touches it.
  struct Meeting {
    asio::steady_timer timer;
    std::optional<Value> value;
  };
  const auto began = steady_clock::now();
  const auto executor = co_await asio::this_coro::executor;
  const auto meeting = std::make_shared<Meeting>(Meeting{asio::steady_timer(executor)});
  start([executor, own = std::this_thread::get_id(), weak = std::weak_ptr(meeting)](Value value) {
    auto hand_over = [weak, given = std::move(value)]() mutable {
      if (const auto waiting = weak.lock()) {
        waiting->value = std::move(given);
        waiting->timer.cancel();
      }
    };
    own == std::this_thread::get_id() ? hand_over() : asio::post(executor, std::move(hand_over));
  });

  if (!meeting->value) {
    boost::system::error_code cancelled;
    meeting->timer.expires_after(deadline.left);
    co_await meeting->timer.async_wait(asio::redirect_error(asio::use_awaitable, cancelled));
  }
  deadline.spend_since(began);
  co_return std::move(meeting->value);
}

/// Runs a step on a worker, and rethrows what it throws.
inline Task<> off_thread(store::Workers& workers, std::function<void()> step) {
  const auto start = [&](const std::function<void(std::exception_ptr)>& done) {
    workers.post([&step, done] {
      std::exception_ptr thrown;
      try {
        step();
      } catch (...) {
        thrown = std::current_exception();
      }
      done(std::move(thrown));  // So that the thread that reads it also frees it.
    });
  };
  store::Deadline never(0);
  never.left = std::chrono::years(100);
  const auto thrown = co_await await_within<std::exception_ptr>(never, start);
  if (thrown && *thrown) {
    std::rethrow_exception(*thrown);
  }
}

}  // namespace nowline::server
