// Loss repair: what the host does when it learns whether a state packet arrived.
//
// No packet is ever sent again. For each object in a client's view, the host keeps the tick that it last sent and the
// tick that the client has confirmed. An acknowledgement raises the confirmed tick. A loss sets the sent tick back to
// the confirmed one, so the object's next update carries every field that has changed since, with its newest value.
// These functions find the updates that each packet held, and View changes their slots.
#pragma once

#include <replicate/c/host.h>

#include "host/session/connection.h"

namespace replicate::impl {

// Notes a client's acknowledgements, and grants its requests for full updates. Call it as each packet arrives.
Error receive_acks(Connection& connection, const AckPacket& ack, Time now, rep_host_stats& stats);

// Applies the fate of every packet that is now known to be delivered or lost. Call it at the start of a send.
void process_acks(Connection& connection, Time now, rep_host_stats& stats);

// Forgets all that the client is known to have, so that it gets a full update of everything. This is for the tick in
// which stamps start again from 1.
void restart_stamps(Connection& connection);

}  // namespace replicate::impl
