// One thing that the client has to tell the game, such as an object's appearance or a request's outcome. Most notices
// wait in PlayoutQueue until their tick is shown, and all then wait in NoticeQueue until the game polls.
#pragma once

#include <memory>
#include <vector>

#include <replicate/c/client.h>

#include "base/error.h"
#include "codec/message/table.h"
#include "codec/state/object_state.h"

namespace replicate::impl {

// A rep_client_notice that owns what it points to. replicate/c/client.h says which members each kind uses.
struct Notice {
  rep_client_notice_kind kind = REP_CLIENT_NOTICE_CONNECTED;
  const Type* type = nullptr;
  rep_id id = 0;
  rep_tick tick = 0;
  ObjectState value = {};
  ObjectState before = {};
  // A bit for each corrected field, or for each changed field if the client reads in place. Other clients compare
  // `value` with `before`.
  std::vector<std::uint64_t> fields = {};
  rep_vanish_cause cause = REP_VANISH_DESTROYED;
  rep_id target = 0;
  bool present = false;
  rep_ticket ticket = 0;
  rep_status status = REP_STATUS_ACCEPTED;
  rep_space space = 0;
  std::int64_t refusal = 0;
  std::unique_ptr<TableValue> message = {};
  Error error = {};
};

}  // namespace replicate::impl
