#include "bench/sockets/lossy_line.h"

#include <stdexcept>

#ifdef __linux__
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <deque>
#include <random>
#include <system_error>
#include <vector>

#include "cli/process.h"

namespace bench {
namespace {

using replicate::Time;

constexpr std::size_t kIpv4Header = 20;
constexpr int kQueuedPackets = 10'000;

int checked(int result, const char* action) {
  if (result < 0)
    throw std::system_error(errno, std::system_category(), std::string("--loss and --latency cannot ") + action);
  return result;
}

void set_address(int control, ifreq request, unsigned long which, const char* text) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  inet_pton(AF_INET, text, &address.sin_addr);
  std::memcpy(&request.ifr_addr, &address, sizeof(address));
  checked(ioctl(control, which, &request), "give the device an address");
}

struct Delayed {
  Time due;
  std::vector<std::uint8_t> bytes;
};

}  // namespace

LossyLine::LossyLine() {
  checked(unshare(CLONE_NEWUSER | CLONE_NEWNET), "make a network namespace");
  device_ = checked(open("/dev/net/tun", O_RDWR | O_NONBLOCK | O_CLOEXEC), "open /dev/net/tun");
  ifreq request{};
  request.ifr_flags = IFF_TUN | IFF_NO_PI;
  checked(ioctl(device_, TUNSETIFF, &request), "make a TUN device");
  const int control = checked(socket(AF_INET, SOCK_DGRAM, 0), "open a socket");
  set_address(control, request, SIOCSIFADDR, kNearAddress);
  set_address(control, request, SIOCSIFDSTADDR, kFarAddress);
  request.ifr_flags = IFF_UP;
  checked(ioctl(control, SIOCSIFFLAGS, &request), "bring the device up");
  // The default queue holds 500 packets, and would lose more than was asked for. Only root may be able to change it.
  request.ifr_qlen = kQueuedPackets;
  ioctl(control, SIOCSIFTXQLEN, &request);
  close(control);
}

LossyLine::~LossyLine() {
  stopping_ = true;
  if (thread_.joinable()) thread_.join();
  close(device_);
}

void LossyLine::start(double loss, Time delay, std::uint64_t seed) {
  thread_ = std::thread([=, this] { carry(loss, delay, seed); });
}

void LossyLine::carry(double loss, Time delay, std::uint64_t seed) const {
  std::mt19937_64 random(seed);
  std::bernoulli_distribution lost(loss);
  std::deque<Delayed> in_flight;
  std::array<std::uint8_t, 2048> packet{};
  while (!stopping_) {
    pollfd wanted{device_, POLLIN, 0};
    poll(&wanted, 1, 1);
    for (ssize_t size = 0; size >= 0;) {
      size = read(device_, packet.data(), packet.size());
      if (size < ssize_t{kIpv4Header} || packet[0] >> 4U != 4 || lost(random)) continue;
      // The checksums are sums, which a swap does not change.
      std::swap_ranges(&packet[12], &packet[16], &packet[16]);
      in_flight.push_back({replicate::cli::now() + delay, {packet.begin(), packet.begin() + size}});
    }
    while (!in_flight.empty() && in_flight.front().due <= replicate::cli::now()) {
      const std::vector<std::uint8_t>& bytes = in_flight.front().bytes;
      checked(static_cast<int>(write(device_, bytes.data(), bytes.size())), "deliver a packet");
      in_flight.pop_front();
    }
  }
}

}  // namespace bench
#else
namespace bench {

LossyLine::LossyLine() { throw std::runtime_error("--loss and --latency need Linux"); }
LossyLine::~LossyLine() = default;
void LossyLine::start(double /*loss*/, replicate::Time /*delay*/, std::uint64_t /*seed*/) {}

}  // namespace bench
#endif
