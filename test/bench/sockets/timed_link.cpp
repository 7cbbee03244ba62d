#include "bench/sockets/timed_link.h"

#include <utility>

#include "cli/process.h"
#include "link/link.h"

namespace bench {
namespace {

namespace impl = replicate::impl;

class Stopwatch {
 public:
  explicit Stopwatch(replicate::Time& total) : total_(total) {}
  Stopwatch(const Stopwatch&) = delete;
  ~Stopwatch() { total_ += replicate::cli::now() - start_; }

 private:
  replicate::Time& total_;
  replicate::Time start_ = replicate::cli::now();
};

class TimedLink final : public impl::Link {
 public:
  TimedLink(std::unique_ptr<Link> inner, replicate::Time& spent) : inner_(std::move(inner)), spent_(spent) {}

  bool poll(impl::Time now, impl::LinkEvent& event) override {
    const Stopwatch watch(spent_);
    return inner_->poll(now, event);
  }
  void send(impl::Peer peer, impl::Channel channel, impl::Bytes packet) override {
    const Stopwatch watch(spent_);
    inner_->send(peer, channel, packet);
  }
  void flush(impl::Time now) override {
    const Stopwatch watch(spent_);
    inner_->flush(now);
  }
  void close(impl::Peer peer, rep_code code) override { inner_->close(peer, code); }
  bool closing() const override { return inner_->closing(); }
  std::size_t backlog(impl::Peer peer) const override { return inner_->backlog(peer); }
  std::size_t max_datagram(impl::Peer peer) const override { return inner_->max_datagram(peer); }
  std::string address(impl::Peer peer) const override { return inner_->address(peer); }
  std::string local_address() const override { return inner_->local_address(); }
  void add_counts(impl::LinkCounts& counts) const override { inner_->add_counts(counts); }

 private:
  std::unique_ptr<Link> inner_;
  replicate::Time& spent_;
};

class TimedEndpoint final : public impl::Endpoint {
 public:
  TimedEndpoint(std::shared_ptr<const Endpoint> inner, replicate::Time& spent)
      : inner_(std::move(inner)), spent_(spent) {}

  impl::Error listen(const impl::LinkOptions& options, std::unique_ptr<impl::Link>& link) const override {
    if (impl::Error error = inner_->listen(options, link)) return error;
    link = std::make_unique<TimedLink>(std::move(link), spent_);
    return {};
  }
  impl::Error connect(const impl::LinkOptions& options, std::unique_ptr<impl::Link>& link) const override {
    return inner_->connect(options, link);
  }
  std::string name() const override { return inner_->name(); }

 private:
  std::shared_ptr<const Endpoint> inner_;
  replicate::Time& spent_;
};

}  // namespace

replicate::Endpoint timed(const replicate::Endpoint& endpoint, replicate::Time& spent) {
  const rep_endpoint wrapped{std::make_shared<TimedEndpoint>(endpoint.handle()->endpoint, spent)};
  return replicate::Endpoint(rep_endpoint_copy(&wrapped));
}

}  // namespace bench
