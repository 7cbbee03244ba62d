// wire FOLDER SESSION SIDE OUT [BUDGET]
//
// Plays one side against FOLDER/SESSION.tape, or `all` with each other. Prints what each heard, and writes what they
// sent to the tape OUT.
//
// SESSION                          SIDE
// harbour-packed, harbour-tables   client, host
// regatta-packed, regatta-tables   client, host
// ring-gathered, ring-listed       player0 to player3
#include "wire.h"

int main(int count, char** given) {
  using replicate::Encoding;
  const std::vector<std::string> words(given + 1, given + count);
  const std::string& folder = words.at(0);
  const std::string& session = words.at(1);
  const std::string& side = words.at(2);
  const Encoding encoding = session.ends_with("packed") ? Encoding::Packed : Encoding::Tables;
  frozen::Tape tape;
  if (std::ifstream in(folder + "/" + session + ".tape"); side != "all") tape.read(in);
  if (session.starts_with("harbour")) {
    frozen::play_harbour(tape, side, encoding, words.size() > 4 ? std::stoi(words[4]) : 1200);
  } else if (session.starts_with("regatta")) {
    frozen::play_regatta(tape, side, encoding, folder);
  } else {
    frozen::play_ring(tape, side, session.ends_with("listed"));
  }
  std::ofstream out(words.at(3));
  tape.write(out);
}
