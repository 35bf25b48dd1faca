/** What Node and browsers share. `stich-client/node` and `stich-client/web` add `connect`. */

export { Client } from "./client.js";
export type { CreateOptions, JoinOptions, WatchOptions } from "./client.js";
export { newSigningKey, publicKeyOf } from "./crypto.js";
export { Contradiction, SeatStoreError, StichError, Unreachable } from "./errors.js";
export type { Evidence, ReasonName } from "./errors.js";
export type { Update } from "./follow.js";
export type { Verified } from "./log.js";
export type { Replay } from "./replay.js";
export type { ResultsOptions } from "./results.js";
export type { CallOptions, ClientOptions } from "./retry.js";
export type { SeatStore } from "./saved.js";
export type { Accepted, Choose, Session } from "./session.js";
export {
  SEATS,
  formatAction,
  formatCard,
  formatReceipt,
  parseAction,
  parseCard,
  parseSeat,
  seatName,
} from "./text.js";

export * from "./gen/stich/v1/action_pb.js";
export * from "./gen/stich/v1/audit_pb.js";
export * from "./gen/stich/v1/bauernheinrich_pb.js";
export * from "./gen/stich/v1/cards_pb.js";
export * from "./gen/stich/v1/event_pb.js";
export * from "./gen/stich/v1/explanation_pb.js";
export * from "./gen/stich/v1/frame_pb.js";
export * from "./gen/stich/v1/hardenberg_pb.js";
export * from "./gen/stich/v1/match_pb.js";
export * from "./gen/stich/v1/reason_pb.js";
export * from "./gen/stich/v1/record_pb.js";
export * from "./gen/stich/v1/replay_pb.js";
export * from "./gen/stich/v1/service_pb.js";
export * from "./gen/stich/v1/stub_pb.js";
export * from "./gen/stich/v1/view_pb.js";
export * from "./gen/stich/v1/words_pb.js";
