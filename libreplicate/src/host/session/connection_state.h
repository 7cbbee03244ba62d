// The life cycle of a connection on the host. Anything may read it, and only ConnectionTable changes it.
//
//                                       Away
//                                       ^  |
//                         link breaks   |  v   client resumes
//     Handshake ------> Hello ------> Playing
//                Join          accept
//
//     any of those ---> Closing ------> Reported ------> Released
//                  end          game's           step
//                               chance           ends
//
// A schema without a hello goes straight on from Hello to Playing. Closing is skipped where the game needs no notice,
// because it never read the hello or refused it. A connection that never left Handshake skips Reported too.
//
// The second row is the game's side of an ending. The client's side is one more event, the closing of the link, which
// can come at any point of that row: a kick's Goodbye waits for the game's last events, whereas a client that hangs up
// closes the link first. The connection is erased once it is Released and its link is closed.
#pragma once

#include <cstdint>

#include "base/error.h"

namespace replicate::impl {

class ConnectionState {
 public:
  enum class Stage : std::uint8_t {
    Handshake,  // The link is open, but no valid Join has come. The connection has no id yet.
    Hello,      // The Join was valid, and the game is yet to accept or refuse its hello.
    Playing,    // The client has been welcomed.
    Away,       // The link is lost. The connection keeps its place while the client may still resume it.
    Closing,    // The connection is ending, and the game has had no chance to react.
    Reported,   // The game has read of the end, or a step has begun in which it can.
    Released,   // That step has ended. The world holds nothing of the connection, and the game's calls do not find it.
  };

  Stage stage() const { return stage_; }
  // Whether it is one of the game's players. A connection that is away still is.
  bool in_game() const { return stage_ == Stage::Playing || stage_ == Stage::Away; }
  bool ending() const { return stage_ >= Stage::Closing; }
  bool released() const { return stage_ == Stage::Released; }
  // Whether it was ever welcomed.
  bool has_joined() const { return join_order_ != 0; }
  // Counts the host's welcomes from 1.
  std::uint64_t join_order() const { return join_order_; }
  // Whether the connection is ending and nothing more can be said to the client.
  bool link_closed() const { return link_closed_; }
  // Why it is away, or why it is ending.
  const Error& reason() const { return reason_; }

 private:
  friend class ConnectionTable;

  Stage stage_ = Stage::Handshake;
  bool link_closed_ = false;
  std::uint64_t join_order_ = 0;
  Error reason_;
};

}  // namespace replicate::impl
