/* The vector fields of objects, which a host's game edits during its steps. Such a field is a `rep_vector*`, which is
 * null while the vector is empty.
 *
 * Read through the pointer freely, but write only through these functions. They note which elements were touched, so
 * that the host need not compare the whole of a large vector when the step ends. */
#ifndef REPLICATE_C_VECTOR_H
#define REPLICATE_C_VECTOR_H

#include <replicate/c/base.h>

/* A vector's elements, and how many there are. Only the library may allocate this, because it is the start of a larger
 * block. */
typedef struct rep_vector {
  const void* data;
  size_t size;
} rep_vector;

/* Sets the number of elements, and zeroes any new ones. `element_size` is in bytes. This may move the elements, and may
 * change `*field`. */
REP_API void rep_vector_resize(rep_vector** field, size_t element_size, size_t size) REP_NOEXCEPT;

/* Marks `count` elements as edited, starting at the index `first`, and returns a pointer through which to write them.
 * The pointer lasts until the next call on this vector. The range must not be empty, and must lie inside the vector. */
REP_API void* rep_vector_edit(rep_vector** field, size_t first, size_t count) REP_NOEXCEPT;

/* Frees a vector in a struct of your own, and sets the field to null. The library frees the vectors of its own
 * objects. */
REP_API void rep_vector_free(rep_vector** field) REP_NOEXCEPT;

#endif
