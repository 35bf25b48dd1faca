/** The offline auditor's page. */

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { AuditPage } from "../audit/page.js";
import { mount } from "../shell.js";
import { language, t } from "../words/index.js";
import { offlineClient } from "./client.js";
import type { Reply } from "./module.js";

const worker = new Worker(
  URL.createObjectURL(new Blob([WORKER_CODE], { type: "text/javascript" })),
);

const failed = new Promise<never>((_, reject) => {
  worker.onerror = () => reject(new Error(t.audit.noWorker));
});

function answer(call: Uint8Array): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }: MessageEvent<Reply | string>) => {
      port1.close();
      if (typeof data === "string") reject(new Error(data));
      else resolve(data);
    };
    failed.catch(reject);
    worker.postMessage(call, [port2, call.buffer]);
  });
}

function App(): JSX.Element {
  return <AuditPage client={useMemo(() => offlineClient(answer, language), [language])} isFile />;
}

mount(App);
