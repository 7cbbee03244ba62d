// The schema that the fuzz targets share, whose namespace is `arena`, and a sample value of each of its tables.
#pragma once

#include <string>
#include <vector>

#include <replicate/schema.h>
#include <replicate/traits.h>

#include "fuzz/validity.h"

namespace fuzz {

const rep::Schema& arena_schema();
const std::vector<rep::TypeInfo>& arena_objects();
const Validator& arena_validator();

// A sample value of the table. As few of its fields as possible have their defaults.
std::string sample_json(rep_type type);
const void* sample(rep_type type);
// A Wizard that differs from the sample at every depth, by entries that are added, changed and erased.
const void* changed_wizard();

template <class T>
const T& sample() {
  return *static_cast<const T*>(sample(rep::Traits<T>::type));
}

}  // namespace fuzz
