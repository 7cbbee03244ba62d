#pragma once

#include "game.h"

#define EXPECT(condition) frozen::expect(static_cast<bool>(condition), #condition)

namespace frozen {

inline void expect(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(std::string("expected ") + what);
}

void use_schemas(const std::string& folder);
void use_paths();
void use_local_client();
void use_remote_client(const std::string& folder);
void use_film(const std::string& film);
void use_rings();

}  // namespace frozen
