// The functions of the C API that the module exports, which native/exports.txt lists for the linker.
//
// A struct that C passes by value goes as a pointer, and one that it returns is written through an extra first
// argument. A bool is 0 or 1. Integers come back signed, whatever their type in C.

/** An address in the module's memory. 0 is null. */
export type Pointer = number;

export interface Exports {
  _malloc(size: number): Pointer;
  _free(pointer: Pointer): void;

  _rep_error_code(error: Pointer): number;
  _rep_error_message(error: Pointer): Pointer;
  _rep_error_free(error: Pointer): void;

  _rep_public_key_parse(text: Pointer, key: Pointer): Pointer;
  _rep_web_context_create(config: Pointer): Pointer;
  _rep_web_context_free(context: Pointer): void;
  _rep_web_context_set_wake(context: Pointer, wake: Pointer, user: number): void;
  _rep_web_context_url(result: Pointer, context: Pointer): void;
  _rep_web(address: Pointer, encryption: Pointer, context: Pointer): Pointer;
  _rep_endpoint_free(endpoint: Pointer): void;
  _rep_simulator_create(seed: bigint): Pointer;
  _rep_simulator_destroy(simulator: Pointer): void;
  _rep_simulator_endpoint(simulator: Pointer, target: Pointer): Pointer;
  _rep_simulator_set_conditions(simulator: Pointer, direction: number, conditions: Pointer): void;

  _rep_client_create(schema: Pointer, config: Pointer): Pointer;
  _rep_client_destroy(client: Pointer): void;
  _rep_client_set_token(client: Pointer, token: Pointer): void;
  _rep_client_connect(client: Pointer, endpoint: Pointer, hello: Pointer): void;
  _rep_client_disconnect(client: Pointer): void;
  _rep_client_closed(client: Pointer): number;
  _rep_client_get_state(client: Pointer): number;
  _rep_client_interrupted(client: Pointer): number;
  _rep_client_paused(client: Pointer): number;
  _rep_client_progress(client: Pointer): number;
  _rep_client_connection(client: Pointer): bigint;
  _rep_client_space(client: Pointer): number;
  _rep_client_tick_rate(client: Pointer): number;
  _rep_client_tick(client: Pointer): bigint;
  _rep_client_receive(client: Pointer, now: bigint): void;
  _rep_client_next_step(client: Pointer, step: Pointer): number;
  _rep_client_flush(client: Pointer): void;
  _rep_client_set_smoothing(client: Pointer, prediction: number, interpolation: number): void;
  _rep_client_set_corrections(client: Pointer, config: Pointer): void;
  _rep_client_shown_time(client: Pointer): number;
  _rep_client_host_time(client: Pointer): number;
  _rep_client_find(client: Pointer, timeline: number, id: bigint, type: number): Pointer;
  _rep_client_owns(client: Pointer, id: bigint): number;
  _rep_client_begin(client: Pointer, timeline: number, type: number, ownedOnly: number, cursor: Pointer): void;
  _rep_client_next(client: Pointer, cursor: Pointer): number;
  _rep_client_set_predicted(client: Pointer, id: bigint, predicted: number): number;
  _rep_client_teleport(client: Pointer, id: bigint): void;
  _rep_client_set_input(client: Pointer, id: bigint, type: number, input: Pointer): void;
  _rep_client_input(client: Pointer, id: bigint, type: number): Pointer;
  _rep_client_send(client: Pointer, type: number, message: Pointer): bigint;
  _rep_client_predict_spawn(client: Pointer, ticket: bigint, type: number, value: Pointer): bigint;
  _rep_client_poll(client: Pointer, notice: Pointer): number;
  _rep_client_get_stats(client: Pointer, stats: Pointer): void;

  _rep_schema_from_binary(data: Pointer, size: number, schema: Pointer): Pointer;
  _rep_schema_free(schema: Pointer): void;
  _rep_schema_find_type(schema: Pointer, name: Pointer): number;
  _rep_schema_type(schema: Pointer, type: number, info: Pointer): number;
  _rep_schema_field(schema: Pointer, type: number, index: number, info: Pointer): void;
  _rep_layout_describe(layout: Pointer, info: Pointer): void;
  _rep_layout_variable(layout: Pointer, index: number, info: Pointer): void;
  _rep_enum_describe(enumeration: Pointer, info: Pointer): void;
  _rep_enum_member(enumeration: Pointer, index: number, value: Pointer): Pointer;

  _rep_string_assign(field: Pointer, text: Pointer): void;
  _rep_vector_resize(field: Pointer, elementSize: number, size: number): void;
  _rep_vector_edit(field: Pointer, first: number, count: number): Pointer;
  _rep_vector_free(field: Pointer): void;
  _rep_collection_size(collection: Pointer): number;
  _rep_collection_at(collection: Pointer, index: number): Pointer;
  _rep_collection_insert(field: Pointer, element: Pointer, index: number): Pointer;
  _rep_collection_emplace(field: Pointer, element: Pointer, key: Pointer, keySize: number): Pointer;
  _rep_collection_assign(field: Pointer, from: Pointer): void;
}
