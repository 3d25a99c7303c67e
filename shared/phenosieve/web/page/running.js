// A job on its way: its upload, its progress, and cancelling it.
import { get, post, put, remove } from "./api.js";
import { announce, byId } from "./dom.js";

const STAGES = {
  split: "Checking the files",
  annotate: "Filtering and annotating variants",
  similarity: "Comparing phenotypes",
  score: "Scoring genes",
  merge: "Writing the report",
};
export const STATUS = {
  waiting: "waiting for its files",
  running: "running",
  succeeded: "ranked",
  failed: "failed",
  timed_out: "timed out",
  cancelled: "cancelled",
};

export function showProgress(stage, share) {
  if (byId("stage").textContent !== stage) announce(stage);
  byId("stage").textContent = stage;
  if (share === undefined) byId("bar").removeAttribute("value");
  else byId("bar").value = share;
}

/** Creates a job, sends its files and starts it. A job that does not get that far is removed. */
export async function submit(fields, files, signal) {
  const declared = files.map(({ name, size }) => ({ name, size }));
  const { job, uploads } = await post("/jobs", { case: fields, files: declared });
  const warn = (event) => event.preventDefault();
  addEventListener("beforeunload", warn);
  try {
    await upload(uploads, files, signal);
    return await post(`/jobs/${job.id}/start`);
  } catch (error) {
    await remove(`/jobs/${job.id}`).catch(() => {});
    throw error;
  } finally {
    removeEventListener("beforeunload", warn);
  }
}

async function upload(uploads, files, signal) {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let sent = 0;
  for (const { name, parts } of uploads) {
    const file = files.find((one) => one.name === name);
    for (const { url, start, size } of parts) {
      const onSent = (bytes) => showProgress(`Sending ${name}`, (sent + bytes) / total);
      await put(url, file.slice(start, start + size), signal, onSent);
      sent += size;
    }
  }
}

/** Returns the job once it has ended. `cancelled` cancels the job; `left` only stops watching it. */
export async function watch(job, cancelled, left) {
  for (let pause = 80; job.status === "running"; pause = Math.min(pause * 1.15, 1500)) {
    const { stage, done, total } = job.progress ?? {};
    showProgress(STAGES[stage] ?? "Starting", done ? done / total : undefined);
    await new Promise((resolve) => setTimeout(resolve, pause));
    // It may just have ended, which the next line finds out.
    if (cancelled.aborted) await post(`/jobs/${job.id}/cancel`).catch(() => {});
    job = await get(`/jobs/${job.id}`);
    left.throwIfAborted();
  }
  return job;
}
