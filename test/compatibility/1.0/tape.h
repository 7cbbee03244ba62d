// A network that is a list of deliveries. Recording adds to the list; playing back only reads it.
#pragma once

#include <iomanip>
#include <iostream>
#include <map>
#include <sstream>

#include <replicate/transport.h>

#include "game.h"

namespace frozen {

using Bytes = std::vector<std::uint8_t>;

// A line: MILLISECONDS PORT PEER WHAT DATA. WHAT is open, close, or a channel's number. DATA is a code, or hexadecimal.
struct Delivery {
  std::int64_t at = 0;
  std::string port;
  rep::Peer peer = 0;
  std::string what;
  rep::Code code = rep::Code::Ok;
  Bytes bytes = {};
};

class Tape {
 public:
  void read(std::istream& in) {
    playing = true;
    for (std::string line; std::getline(in, line);) {
      std::istringstream words(line);
      Delivery each;
      std::string data;
      if (!(words >> each.at >> each.port >> each.peer >> each.what >> data)) continue;
      if (each.what == "close") each.code = static_cast<rep::Code>(std::stoi(data));
      for (std::size_t i = 0; each.what.size() == 1 && i < data.size(); i += 2) {
        each.bytes.push_back(static_cast<std::uint8_t>(std::stoi(data.substr(i, 2), nullptr, 16)));
      }
      deliveries.push_back(each);
    }
  }

  // Writes what was sent in this run.
  void write(std::ostream& out) const {
    for (const Delivery& each : playing ? unheard : deliveries) {
      out << std::dec << each.at << ' ' << each.port << ' ' << each.peer << ' ' << each.what << ' ';
      if (each.bytes.empty()) out << static_cast<int>(each.code);
      for (const int byte : each.bytes) out << std::hex << std::setw(2) << std::setfill('0') << byte;
      out << '\n';
    }
  }

  void post(Delivery delivery) {
    delivery.at = (now + latency) / 1ms;
    (playing ? unheard : deliveries).push_back(std::move(delivery));
  }

  static std::string caller(rep::Peer peer) { return "caller" + std::to_string(peer); }

  // Listens as `name`, or calls it. The peers of one caller count up from its `first_peer`.
  rep::Endpoint endpoint(const std::string& name, rep::Peer first_peer = 1) {
    return rep::transport_endpoint(name, [=, this](const rep::TransportOptions& options, auto& transport) {
      const rep::Peer peer = options.listen ? 0 : first_peer + calls_[first_peer]++;
      if (peer != 0) {
        post({0, name, peer, "open"});
        post({0, caller(peer), peer, "open"});
      }
      transport = std::make_unique<Port>(*this, name, peer);
      return rep::Error();
    });
  }

  rep::Time now = {};
  rep::Time latency = 1ms;
  bool playing = false;
  bool losing = false;
  std::vector<Delivery> deliveries;
  std::vector<Delivery> unheard;  // What was sent while playing back.

 private:
  class Port : public rep::Transport {
   public:
    Port(Tape& tape, const std::string& listener, rep::Peer call)
        : tape_(tape), listener_(listener), name_(call != 0 ? caller(call) : listener) {}

    bool poll(rep::Time time, rep::TransportEvent& event) override {
      using Kind = rep::TransportEvent::Kind;
      while (next_ < tape_.deliveries.size() && tape_.deliveries[next_].at <= time / 1ms) {
        held_ = tape_.deliveries[next_++];
        if (held_.port != name_ || closed_.contains(held_.peer)) continue;
        event = {.kind = held_.what == "open" ? Kind::Opened : Kind::Closed, .peer = held_.peer, .code = held_.code};
        if (held_.what == "close") closed_.insert(held_.peer);
        if (held_.bytes.empty()) return true;
        event.kind = Kind::Packet;
        event.traffic = static_cast<rep::Traffic>(std::stoi(held_.what));
        event.bytes = held_.bytes;
        return true;
      }
      return false;
    }
    void send(rep::Peer peer, rep::Traffic traffic, rep::PacketBytes bytes) override {
      if (closed_.contains(peer) || (tape_.losing && traffic == rep::Traffic::State)) return;
      tape_.post({0, other(peer), peer, std::to_string(static_cast<int>(traffic)), {}, {bytes.begin(), bytes.end()}});
    }
    void close(rep::Peer peer, rep::Code code) override {
      if (closed_.insert(peer).second) tape_.post({0, other(peer), peer, "close", code});
    }
    std::string_view address(rep::Peer /*peer*/) override { return listener_; }

   private:
    std::string other(rep::Peer peer) const { return name_ == listener_ ? caller(peer) : listener_; }

    Tape& tape_;
    std::string listener_;
    std::string name_;
    std::size_t next_ = 0;
    Delivery held_;
    std::set<rep::Peer> closed_;
  };

  std::map<rep::Peer, rep::Peer> calls_;
};

inline void print(const std::string& side, const Notes& notes) {
  for (const std::string& line : notes.lines) std::cout << side << ": " << line << '\n';
}

}  // namespace frozen
