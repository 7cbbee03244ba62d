// program FOLDER FILM   calls every function of the release, with the keys in FOLDER. It may write the file FILM.
// program               reports a bug to its own hook, which exits with 3.
#include "program.h"

#include <cstdlib>

int main(int count, char** words) {
  if (count != 3) {
    rep_set_fatal_hook([](void* /*user*/, const char* message) { std::_Exit(message[0] == 'b' ? 3 : 1); }, nullptr);
    rep_fatal("bug");
  }
  frozen::use_schemas(words[1]);
  frozen::use_paths();
  frozen::use_local_client();
  frozen::use_remote_client(words[1]);
  frozen::use_film(words[2]);
  frozen::use_rings();
}
