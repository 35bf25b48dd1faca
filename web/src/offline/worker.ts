/** Runs the module beside the page, which so never freezes. Each call brings a port for its reply. */

import { answer } from "./module.js";

onmessage = ({ data, ports: [port] }: MessageEvent<Uint8Array>) => {
  answer(data).then(
    (reply) => port?.postMessage(reply),
    (error: unknown) => port?.postMessage(String(error)),
  );
};
