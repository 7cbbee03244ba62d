// The one Asio stream on which Boost.Beast runs here. It reads the bytes that it is given and writes to a buffer, so
// Beast knows nothing of sockets or TLS, makes no system call, and never blocks. Only protocol.cpp includes this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <boost/asio/buffer.hpp>
#include <boost/asio/execution.hpp>
#include <boost/asio/execution_context.hpp>
#include <boost/beast/core/role.hpp>
#include <boost/system/error_code.hpp>

namespace replicate::web_impl::websocket {

// Holds the steps of Beast's operations that are ready, until the stream runs them.
class TaskQueue {
 public:
  struct Task {
    virtual ~Task() = default;
    virtual void run() = 0;
  };

  // Beast's handlers cannot be copied, so std::function cannot hold them.
  template <class Function>
  static std::unique_ptr<Task> make_task(Function function) {
    struct Holder final : Task {
      explicit Holder(Function&& held) : function(std::move(held)) {}
      void run() override { function(); }
      Function function;
    };
    return std::make_unique<Holder>(std::move(function));
  }

  // An Asio executor that adds to the queue. Beast asks it for a context, in which it keeps a timer that we never set.
  struct Executor {
    TaskQueue* queue;

    boost::asio::execution_context& query(boost::asio::execution::context_t) const noexcept { return queue->context_; }
    static constexpr auto query(boost::asio::execution::blocking_t) noexcept {
      return boost::asio::execution::blocking_t::never;
    }
    template <class Function>
    void execute(Function function) const {
      queue->push(make_task(std::move(function)));
    }
    bool operator==(const Executor&) const noexcept = default;
  };

  explicit TaskQueue(boost::asio::execution_context& context) : context_(context) {}

  void push(std::unique_ptr<Task> task) { ready_.push_back(std::move(task)); }

  // Runs the oldest task. Returns false if there is none.
  bool run_one() {
    if (ready_.empty()) return false;
    const std::unique_ptr<Task> task = std::move(ready_.front());
    ready_.erase(ready_.begin());  // There are never more than a few.
    task->run();
    return true;
  }

 private:
  boost::asio::execution_context& context_;
  std::vector<std::unique_ptr<Task>> ready_;
};

class MemoryStream {
 public:
  using executor_type = TaskQueue::Executor;
  using ErrorCode = boost::system::error_code;

  MemoryStream(boost::asio::execution_context& context, std::vector<std::uint8_t>& output)
      : tasks_(context), output_(output) {}

  executor_type get_executor() noexcept { return {&tasks_}; }

  // Runs Beast's operations until each has finished or waits for more input. Input that none of them reads is dropped.
  void run(std::span<const std::uint8_t> input = {}) {
    input_ = boost::asio::buffer(input.data(), input.size());
    do {
      if (waiting_read_ && input_.size() > 0) tasks_.push(std::move(waiting_read_));
    } while (tasks_.run_one());
  }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler handler) {
    waiting_read_ = TaskQueue::make_task([this, buffers, handler = std::move(handler)]() mutable {
      const std::size_t size = boost::asio::buffer_copy(buffers, input_);
      input_ += size;
      handler(ErrorCode(), size);
    });
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler handler) {
    get_executor().execute(
        [size = write_some(buffers), handler = std::move(handler)]() mutable { handler(ErrorCode(), size); });
  }

  template <class Buffers>
  std::size_t write_some(const Buffers& buffers) {
    const std::size_t start = output_.size();
    const std::size_t size = boost::asio::buffer_size(buffers);
    output_.resize(start + size);
    return boost::asio::buffer_copy(boost::asio::buffer(output_.data() + start, size), buffers);
  }

  template <class Buffers>
  std::size_t write_some(const Buffers& buffers, ErrorCode& error) {
    error = {};
    return write_some(buffers);
  }

  // Beast writes synchronously only to a stream that also declares these. We never ask it to read that way.
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers);
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers, ErrorCode& error);

  // Beast calls these two to end the TCP connection, which is left to the owner of the socket.
  template <class Handler>
  friend void async_teardown(boost::beast::role_type /*role*/, MemoryStream& stream, Handler handler) {
    stream.get_executor().execute([handler = std::move(handler)]() mutable { handler(ErrorCode()); });
  }
  friend void beast_close_socket(MemoryStream& /*stream*/) {}

 private:
  TaskQueue tasks_;
  std::vector<std::uint8_t>& output_;
  boost::asio::const_buffer input_;
  std::unique_ptr<TaskQueue::Task> waiting_read_;
};

}  // namespace replicate::web_impl::websocket
