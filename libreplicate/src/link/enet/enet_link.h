#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "link/awake_clock.h"
#include "link/enet/address.h"
#include "link/enet/reliable_queue.h"
#include "link/enet/resend_timer.h"
#include "link/enet/socket.h"
#include "link/link.h"
#include "link/listener/half_open.h"
#include "link/refusal_log.h"

namespace replicate::impl {

// Each Channel is the ENet channel of the same number, and a disconnect's data is its rep_code.
//
// Every deadline runs on the caller's time, less its stalls. ENet's own are put out of reach, because they follow the
// wall clock and count only acknowledgements as signs of life.
class EnetLink final : public Link {
 public:
  // The host to connect to.
  struct Remote {
    ENetAddress address{};
    std::shared_ptr<const NameLookup> lookup;  // If set, it will give the address all but its port.
  };

  // Listens, unless there is a `remote`.
  EnetLink(Socket socket, const LinkOptions& options, std::optional<Remote> remote = {});
  ~EnetLink() override;

  bool poll(Time now, LinkEvent& event) override;
  void send(Peer peer, Channel channel, Bytes packet) override;
  void flush(Time now) override;
  void close(Peer peer, rep_code code) override;
  bool closing() const override;
  void trust(Peer peer) override;

  std::size_t backlog(Peer peer) const override;
  std::string address(Peer peer) const override;
  std::string local_address() const override { return to_string(socket_.host()->address); }
  void add_counts(LinkCounts& counts) const override { counts += counts_; }
  void abandon() override;

  // Takes the datagram that is waiting in another socket as if it had come to ours. Only between runs of polls.
  void receive_one_from(ENetSocket other, Time now);

 private:
  enum class State : std::uint8_t { Free, HalfOpen, Connecting, Open, Closing };

  // Our side of one of ENet's peers.
  struct PeerSlot {
    ENetPeer* enet = nullptr;
    State state = State::Free;
    Peer peer = 0;
    Time since = 0;              // When the state began, or if later, when an open or closing peer last answered.
    enet_uint32 progress = 0;    // HalfOpen: the attempt's id. Open: ENet's time of the last acknowledgement.
    rep_code code = REP_OK;      // Closing: why.
    std::uint64_t sequence = 0;  // HalfOpen, Closing: higher for one that became so later.
    ResendTimer resends;
    ReliableQueue reliable;
  };

  struct Arrival {
    LinkEvent event;  // Peer 0 once it has been withdrawn.
    OwnedPacket packet = {};
  };

  const PeerSlot* find_open(Peer peer) const;
  PeerSlot* find_open(Peer peer);
  std::span<PeerSlot> slots_in_use() { return std::span(slots_).first(socket_.host()->peerCount); }
  void assign_peer(PeerSlot& slot);
  void set_time(Time now);

  void start_connecting();
  void fail_to_connect(Error why);

  bool receive_more();
  bool service();
  void on_event(const ENetEvent& event);
  void on_connect(PeerSlot& slot);
  void on_packet(PeerSlot& slot, Channel channel, OwnedPacket packet);
  void on_disconnect(PeerSlot& slot, enet_uint32 data);

  void sweep();
  void reclaim_slots();
  void note_half_open(PeerSlot& slot);
  void check_open(PeerSlot& slot);
  void check_closing(PeerSlot& slot);
  void report_closed(const PeerSlot& slot, rep_code code, std::string_view reason);
  void begin_close(PeerSlot& slot, rep_code code);
  static void give_to_enet(PeerSlot& slot);
  void end_now(PeerSlot& slot, rep_code code);
  static void release(PeerSlot& slot);

  std::vector<PeerSlot> slots_;  // Outlives the socket, whose packets point into it.
  Socket socket_;
  Time timeout_;
  std::size_t max_packet_;
  HalfOpenLimits limits_;
  std::size_t reserve_;  // Slots to keep free for the next batch of datagrams.
  RefusalLog refusals_;
  bool listening_;
  bool limit_until_trusted_;
  std::optional<Remote> remote_;  // Until it has been dialled.
  Time lookup_timeout_;
  std::string connect_failure_;

  std::vector<Arrival> arrivals_;
  std::size_t read_ = 0;
  std::int64_t work_left_ = 0;  // In this run of polls.
  bool in_run_ = false;
  bool swept_ = false;
  bool all_sent_ = false;  // The last service left ENet nothing to send, and it has been given nothing since.
  bool started_ = false;
  AwakeClock clock_;
  Time now_ = 0;
  Time swept_at_ = 0;
  std::uint64_t connections_ = 0;
  std::uint64_t last_sequence_ = 0;
  std::vector<HalfOpen> half_open_;  // Scratch.
  LinkCounts counts_;
};

}  // namespace replicate::impl
