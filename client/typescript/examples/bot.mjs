// A complete bot. It joins STICH_MATCH, and after a restart goes back to the seat in STICH_STATE.
import { connect, fileStore, seatName } from "stich-client/node";

const { STICH_SERVER, STICH_MATCH = "", STICH_STATE } = process.env;
const session = await connect(STICH_SERVER).join(STICH_MATCH, {
  name: `TypeScript bot ${process.pid}`,
  store: fileStore(STICH_STATE ?? `${STICH_MATCH}.seat.json`),
});
const result = await session.play((view) => view.legalMoves[0]);
for (const { seat, place } of result.standings) console.log(`${seatName(seat)}: place ${place}`);
