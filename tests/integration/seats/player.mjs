// player.mjs MATCH FILE NAME MOVES: takes the seat, says so, and makes up to that many moves.
import { Honorific, connect, fileStore, seatName } from "../../../client/typescript/dist/node.js";

const [matchId, path, name, moves] = process.argv.slice(2);
const options = { name, honorific: Honorific.MS, store: fileStore(path) };
const session = await connect(process.env.STICH_SERVER).join(matchId, options);
console.log("You are", seatName(session.seat));
let left = Number(moves);
await session.play((view) => {
  if (left-- === 0) process.exit();
  return view.legalMoves.at(view.sequence % 4 === 0 ? -1 : 0);
});
