// The link over one UDP socket, built on ENet. It serves both a listening host and a connecting client.
//
// A run of polls, at the start of a frame, reads the socket in batches and turns ENet's events into LinkEvents. It ends
// with a sweep over the peers, which checks their deadlines and gives ENet more of their reliable packets. The flush at
// the end of the frame sends what was queued. connect.cpp and reclaim_slots.cpp hold two further parts of the class.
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

// Each Channel is the ENet channel of the same number, and the data of a disconnect is its rep_code.
//
// Every deadline runs on the time that the caller passes in, less the caller's own stalls. ENet's time-outs are turned
// off, because they follow the wall clock and count only acknowledgements as signs of life.
class EnetLink final : public Link {
 public:
  // The host to connect to.
  struct Remote {
    ENetAddress address{};
    // If set, it will give the IP address, and `address` has only the port.
    std::shared_ptr<const NameLookup> lookup;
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

  // Takes the datagram that is waiting in another socket as if it had come to ours. Do not call it during a run of
  // polls.
  void receive_one_from(ENetSocket other, Time now);

 private:
  // HalfOpen means that a peer has asked a listening link to connect, and has not finished ENet's handshake.
  enum class State : std::uint8_t { Free, HalfOpen, Connecting, Open, Closing };

  // What we keep for one entry of ENet's array of peers.
  struct PeerSlot {
    ENetPeer* enet = nullptr;
    State state = State::Free;
    Peer peer = 0;
    // When the state began. For an open or closing peer, it moves on whenever the peer answers.
    Time since = 0;
    // While HalfOpen, ENet's id for the attempt to connect. While Open, ENet's time of the last acknowledgement.
    enet_uint32 progress = 0;
    rep_code code = REP_OK;      // While Closing, the code to tell the peer.
    std::uint64_t sequence = 0;  // While HalfOpen or Closing, it is higher for a slot that became so later.
    ResendTimer resends;
    ReliableQueue reliable;
  };

  // An event that waits to be polled, and the packet that it points into.
  struct Arrival {
    LinkEvent event;  // Its peer is set to 0 to withdraw it.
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

  std::vector<PeerSlot> slots_;  // These must outlive the socket, whose packets point into it.
  Socket socket_;
  Time timeout_;
  std::size_t max_packet_;
  HalfOpenLimits limits_;
  std::size_t reserve_;  // How many slots to keep free for the next batch of datagrams.
  RefusalLog refusals_;
  bool listening_;
  bool limit_until_trusted_;
  std::optional<Remote> remote_;  // Set until ENet has been told to connect.
  Time lookup_timeout_;
  std::string connect_failure_;

  std::vector<Arrival> arrivals_;
  std::size_t read_ = 0;        // How many of `arrivals_` have been polled.
  std::int64_t work_left_ = 0;  // How many more datagrams this run of polls may take.
  bool in_run_ = false;
  bool swept_ = false;  // Whether this run of polls has made its sweep.
  // Whether the last service left ENet nothing to send, and ENet has been given nothing since. A flush can then be
  // skipped.
  bool all_sent_ = false;
  bool started_ = false;
  AwakeClock clock_;
  Time now_ = 0;
  Time swept_at_ = 0;
  std::uint64_t connections_ = 0;
  std::uint64_t last_sequence_ = 0;
  std::vector<HalfOpen> half_open_;  // Scratch space for reclaim_slots.
  LinkCounts counts_;
};

}  // namespace replicate::impl
