// The server's Connect protocol, as Connect's own transport sees it. Only the stubs are ours.
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import {
  compressionBrotli,
  compressionGzip,
  createConnectTransport,
} from "@connectrpc/connect-node";
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { describe, test } from "node:test";
import { MatchService, MatchStatus } from "stich-client/node";
import { BAUERNHEINRICH, Server, THREE_BOTS, run, scratch, stop } from "../support.mjs";

async function drain(stream) {
  const messages = [];
  for await (const message of stream) messages.push(message);
  return messages;
}

const refusal = (code, reason) => (error) => {
  assert.ok(error instanceof ConnectError, error);
  assert.deepEqual([error.code, error.metadata.get("stich-reason")], [code, reason], error.message);
  if (reason) {
    const info = error.details.find((it) => it.type === "google.rpc.ErrorInfo");
    assert.ok(Buffer.from(info.value).includes(reason));
  }
  return true;
};

for (const httpVersion of ["1.1", "2"]) {
  for (const useBinaryFormat of [false, true]) {
    describe(`${useBinaryFormat ? "protobuf" : "JSON"} over HTTP/${httpVersion}`, () => {
      async function serve(t, options = {}) {
        const server = await new Server().start();
        t.after(() => server.kill());
        const form = { baseUrl: server.url, httpVersion, useBinaryFormat, compressMinBytes: 1 };
        const client = createClient(MatchService, createConnectTransport({ ...form, ...options }));
        return { server, client };
      }

      for (const sendCompression of [undefined, compressionGzip]) {
        test(`a match is played and exported${sendCompression ? ", with gzip" : ""}`, async (t) => {
          const { client } = await serve(t, { sendCompression });
          const { matchId } = await client.createMatch({ settings: BAUERNHEINRICH, ...THREE_BOTS });
          const { seatToken } = await client.joinMatch({ matchId, name: "Jörg" });
          const seat = { headers: { authorization: `Bearer ${seatToken}` } };
          let last;
          let moves = 0;
          for await (const { view } of client.watch({ matchId }, seat)) {
            last = view;
            if (!view?.legalMoves.length) continue;
            await client.act({ matchId, after: view.sequence, action: view.legalMoves[0] }, seat);
            moves++;
          }
          assert.ok(moves > 0);
          assert.equal(last.status, MatchStatus.OVER);

          const record = scratch("match.stich");
          const chunks = await drain(client.exportRecord({ matchId }));
          await writeFile(record, Buffer.concat(chunks.map((it) => it.chunk)));
          const report = JSON.parse(await run("stich-replay", "audit", record, "--json"));
          assert.equal(report.verdict, "valid");
        });
      }

      test("calls and streams are refused with a code, a reason and details", async (t) => {
        const { client } = await serve(t);
        for (const [matchId, code, reason] of [
          ["a".repeat(26), Code.NotFound, "MATCH_NOT_FOUND"],
          ["?", Code.InvalidArgument, "MALFORMED"],
          ["a".repeat(5_000_000), Code.ResourceExhausted, "LIMIT_REACHED"],
        ]) {
          await assert.rejects(client.getView({ matchId }), refusal(code, reason));
          await assert.rejects(drain(client.watch({ matchId })), refusal(code, reason));
        }
      });

      test("another compression is not supported", async (t) => {
        const { client } = await serve(t, { sendCompression: compressionBrotli });
        const unsupported = refusal(Code.Unimplemented, "NOT_SUPPORTED");
        await assert.rejects(client.getView({ matchId: "a" }), unsupported);
        await assert.rejects(drain(client.watch({ matchId: "a" })), unsupported);
      });

      test("an open stream ends at its deadline, or with a reason when the server stops", async (t) => {
        const { server, client } = await serve(t);
        const { matchId } = await client.createMatch({ settings: BAUERNHEINRICH });
        // As a header, since the option would have the client keep the time itself.
        const hurried = client.watch({ matchId }, { headers: { "connect-timeout-ms": "200" } });
        await assert.rejects(drain(hurried), refusal(Code.DeadlineExceeded, null));

        const stream = client.watch({ matchId })[Symbol.asyncIterator]();
        await stream.next();
        const ended = assert.rejects(stream.next(), refusal(Code.Unavailable, "SHUTTING_DOWN"));
        await Promise.all([ended, stop(server.child, "SIGTERM")]);
      });
    });
  }
}
