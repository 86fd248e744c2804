// Requests that outlast a lost connection.

import { request, wasUnreachable } from "../shared/api.js";

const RETRY_MS = 1000;

// For a request that does no harm if it arrives twice. It throws only the device's refusal.
export async function insist(path, options, onlost) {
  for (;;) {
    try {
      return await request(path, { ...options, again: false });
    } catch (error) {
      if (!wasUnreachable(error)) throw error;
      onlost();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

// Makes a queue, whose jobs run one after another, so that an older answer can never undo a newer one.
export function queue() {
  let last = Promise.resolve();
  return (job) => (last = last.then(job, job));
}
