/* The fields that hold any number of tables, unions or strings of any length: lists and maps. A table that may hold
 * itself is a list too, of at most one entry. Such a field is a `rep_collection*`, which is null while it is empty.
 *
 * An entry is a struct, laid out as the `element` of the field's variable says. A list has its entries in the game's
 * order, and a map in the order of their keys. Any call for one entry takes time in proportion to the logarithm of the
 * size. A pointer to an entry lasts until that entry is erased or next edited, or until the step ends. An index out of
 * range is fatal.
 *
 * A key is given as its bytes: the UTF-8 of a string, or else the scalar as it lies in memory. An entry keeps the key
 * with which it was added, whatever is written to its key field afterwards. */
#ifndef REPLICATE_C_COLLECTION_H
#define REPLICATE_C_COLLECTION_H

#include <replicate/c/schema.h>

typedef struct rep_collection rep_collection;

REP_API size_t rep_collection_size(const rep_collection* collection) REP_NOEXCEPT;
REP_API const void* rep_collection_at(const rep_collection* collection, size_t index) REP_NOEXCEPT;
/* Returns the index of a map's entry with this key, or the map's size if there is none. */
REP_API size_t rep_collection_find(const rep_collection* map, const void* key, size_t key_size) REP_NOEXCEPT;

/* Each function that takes `field` may change `*field`. */

/* Returns an entry for writing. */
REP_API void* rep_collection_edit(rep_collection** field, size_t index) REP_NOEXCEPT;
/* Adds an entry with its defaults to a list, before the one at `index` or at the end, and returns it for writing. For
 * a list of strings, `element` may be null. */
REP_API void* rep_collection_insert(rep_collection** field, const rep_layout* element, size_t index) REP_NOEXCEPT;
/* Returns a map's entry with this key for writing. If there is none, it adds one with its defaults. */
REP_API void* rep_collection_emplace(rep_collection** field, const rep_layout* element, const void* key,
                                     size_t key_size) REP_NOEXCEPT;
REP_API void rep_collection_erase(rep_collection** field, size_t index) REP_NOEXCEPT;
/* Replaces the collection with a copy of `from`, which may lie inside it. A null `from` frees it, so do that for a
 * struct of your own. The library frees the collections of its own objects. */
REP_API void rep_collection_assign(rep_collection** field, const rep_collection* from) REP_NOEXCEPT;

/* Calls `visit` for each entry in which two states of a collection differ, in order. Entries are matched by key, or in
 * a list by index. `before` is null for an entry that was added, and `after` for one that was removed. `index` is the
 * entry's in the later state, or in the earlier one if it was removed.
 *
 * For the two states in a CHANGED notice, the time follows the number of differences and not the size. */
REP_API void rep_collection_compare(const rep_collection* earlier, const rep_collection* later,
                                    void (*visit)(void* user, size_t index, const void* before, const void* after),
                                    void* user) REP_NOEXCEPT;

#endif
