/** The TypeScript client, with the module in place of a server. */

import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import type { Transport } from "@connectrpc/connect";
import { Client, StichError } from "stich-client/web";
import type { Reply } from "./module.js";

export function offlineClient(
  answer: (call: Uint8Array) => Promise<Reply>,
  language?: string,
): Client {
  const transport: Transport = {
    async unary(method, _signal, _timeoutMs, _header, input) {
      const head = new TextEncoder().encode(`${method.name} ${language ?? ""}\n`);
      const body = toBinary(method.input, create(method.input, input));
      const { isRefusal, bytes } = await answer(
        new Uint8Array(await new Blob([head, body]).arrayBuffer()),
      );
      if (isRefusal) {
        const [reason = "", ...lines] = new TextDecoder().decode(bytes).split("\n");
        throw new StichError(reason, lines.join("\n"));
      }
      const [header, trailer] = [new Headers(), new Headers()];
      return {
        stream: false,
        service: method.parent,
        method,
        header,
        trailer,
        message: fromBinary(method.output, bytes),
      };
    },
    stream: (method) =>
      Promise.reject(new StichError("NOT_SUPPORTED", `${method.name} needs a server`)),
  };
  // It refuses a language with a line break in it.
  return new Client(transport, { language });
}
