#pragma once

#include "tape.h"

namespace frozen {

// Each plays one side against the tape, or "all" of them with each other, and prints what they heard.
void play_harbour(Tape& tape, const std::string& side, rep::Encoding encoding, std::uint32_t budget);
void play_regatta(Tape& tape, const std::string& side, rep::Encoding encoding, const std::string& folder);
void play_ring(Tape& tape, const std::string& side, bool listed);

}  // namespace frozen
