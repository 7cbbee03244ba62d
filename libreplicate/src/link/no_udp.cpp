// The endpoint behind rep_udp in a build without ENet. A program that names UDP still links, and learns at its listen
// or connect why it cannot have it.
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>
#include <replicate/c/udp.h>

#include "base/error.h"
#include "link/link.h"

namespace replicate::impl {
namespace {

class AbsentUdpEndpoint final : public Endpoint {
 public:
  explicit AbsentUdpEndpoint(std::string address) : address_(std::move(address)) {}

  Error listen(const LinkOptions&, std::unique_ptr<Link>&) const override { return refuse("listen on"); }
  Error connect(const LinkOptions&, std::unique_ptr<Link>&) const override { return refuse("connect to"); }
  std::string name() const override { return address_; }

 private:
  Error refuse(std::string_view action) const {
    return {REP_INVALID,
            fmt::format("cannot {} \"{}\": this copy of Replicate was built with REPLICATE_ENET off, so it has no UDP",
                        action, address_)};
  }

  std::string address_;
};

}  // namespace
}  // namespace replicate::impl

rep_endpoint* rep_udp(rep_text address, const rep_encryption*) noexcept {
  return new rep_endpoint{std::make_shared<replicate::impl::AbsentUdpEndpoint>(
      address.data != nullptr ? std::string(address.data, address.size) : std::string())};
}
