// The client, behind the public handle rep_client. It owns the client's components and calls them in order. It has no
// thread and reads no clock: the game drives it with these calls in each frame.
//
//   1. receive(now)
//      HostConnection reads the link. Each state packet goes to StateReceiver, which applies its updates to the latest
//      timeline, has Predictor check them against what was predicted, and adds them to PlayoutQueue. Events and
//      outcomes join that queue too. Then InterpolationClock advances, and PlayoutQueue releases what is due to be
//      shown.
//   2. poll, until it is false
//      The game takes those notices from NoticeQueue.
//   3. next_step, until it is false
//      The game simulates the objects that it predicts. After a misprediction, Predictor first has the steps since then
//      replayed. Then come the new steps that InputClock says are due. InputBuffer keeps the inputs of each new step.
//   4. find, or begin and next
//      The game reads the shown timeline and draws it. Replicas interpolates each object when it is asked for.
//   5. flush
//      PendingRequests sends commands and requests. ReplicationSession makes an AckPacket, if one is due, with the
//      acknowledgements and the inputs. HostConnection flushes the link.
//
// replicas/replicas.h explains the three timelines: latest, shown and predicted. A client that is shown a recording has
// no connection, and its PlaybackSession does all of step 1.
#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <optional>
#include <string>

#include "client/connection/closing_connection.h"
#include "client/connection/host_connection.h"
#include "client/messages/pending_requests.h"
#include "client/playback_session.h"
#include "client/replication_session.h"
#include "codec/encoding.h"

struct rep_client {
 public:
  rep_client(const rep_schema& its_schema, const rep_client_config* given);
  rep_client(const rep_client&) = delete;
  rep_client& operator=(const rep_client&) = delete;
  ~rep_client();
  static replicate::impl::Error check(const rep_client_config* given);

  // Leaves any present host, and starts to join another. A failure becomes a Disconnected notice.
  void connect(std::shared_ptr<const replicate::impl::Endpoint> endpoint, const void* hello);
  // Disconnects at once as far as the game can see. The old connection goes on in `closing_` until its last commands
  // and its goodbye have been delivered.
  void leave();
  void receive(rep_time now);
  bool next_step(rep_step& step);
  void flush();
  // Queues a request or a command for the next flush.
  rep_ticket send(const replicate::impl::Type& type, const void* message);

  // Whether the client reads the host's own objects, and keeps no copies.
  bool in_place() const { return replicate::impl::find_encoding(config.encoding, 1)->in_place; }
  // The host's own objects, for a client that reads them in place. Null for any other client.
  const replicate::impl::SharedWorld* shared_world() const;

  // Whether the client is disconnected and has nothing left to deliver.
  bool closed() const {
    return state == REP_CLIENT_DISCONNECTED && std::ranges::all_of(closing_, &replicate::impl::ClosingConnection::done);
  }
  bool interrupted() const { return connection_.interrupted(); }
  rep_time now() const { return now_; }

  rep_schema schema_handle;
  std::shared_ptr<const replicate::impl::Schema> schema;
  rep_client_config config;
  std::string build_id;
  std::string token;
  replicate::impl::Log log;
  replicate::impl::MisuseWarnings warnings;
  std::vector<replicate::impl::TypeCodec> type_codecs;
  rep_client_stats stats{};
  replicate::impl::Replicas replicas;
  replicate::impl::PendingRequests requests;
  rep_client_state state = REP_CLIENT_DISCONNECTED;
  std::optional<replicate::impl::ReplicationSession> session;  // Present from the host's Welcome to the end.
  std::unique_ptr<replicate::impl::PlaybackSession> playback;  // Present instead, while it is shown a recording.
  std::string json;                                            // Holds the text that rep_client_json last returned.

 private:
  rep_error play(const replicate::impl::PlaybackEndpoint& endpoint);
  // Ends the connection: completes every ticket, removes every replica, and queues the Disconnected notice.
  void end(rep_error why);

  // An error from `handle`, or from the functions after it, ends the connection.
  rep_error handle(replicate::impl::HostConnection::Event& event);

  rep_error receive_reliable(const replicate::impl::Envelope& body);
  rep_error receive_effects(const replicate::impl::Envelope& body);
  rep_error receive_batch(replicate::impl::Channel channel, const replicate::impl::envelope::Batch& batch);
  rep_error receive_message(replicate::impl::Channel channel, const replicate::impl::envelope::Message& message);
  rep_error receive_progress(float done);
  rep_error receive_travel(const replicate::impl::envelope::Travel& travel);
  void send_pending();

  replicate::impl::HostConnection connection_;
  // The connections that the game has left, and that may still be sending.
  std::list<replicate::impl::ClosingConnection> closing_;
  replicate::impl::BatchReader batch_reader_;

  rep_time now_ = INT64_MIN;  // The time of the last receive. It never goes back.
};
