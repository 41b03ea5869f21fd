// Keeps the front page in step with the server.

import { call } from "./api.js";
import { showGallery } from "./gallery.js";
import { showJobs } from "./jobs.js";
import { NoAnswer, say } from "./messages.js";
import { showOrders } from "./orders.js";
import { showRules } from "./rules.js";
import { showRuns } from "./runs.js";

const MILLISECONDS = 1500;
let isStale = false;
let wake = () => {};
let complaint = "";

async function update() {
  const [jobs, sets, runs] = await Promise.all(["/jobs", "/sets", "/runs"].map((address) => call(address)));
  showOrders(runs);
  showJobs(jobs, sets);
  await Promise.all([showRules(), showGallery(sets, jobs), showRuns(runs, jobs)]);
}

addEventListener("hashchange", () => {
  isStale = true;
  wake();
});

for (;;) {
  isStale = false;
  try {
    await update();
    if (complaint) say((complaint = ""));
  } catch (error) {
    if (!(error instanceof NoAnswer)) say((complaint = error.message));
  }
  if (!isStale) await new Promise((resolve) => setTimeout((wake = resolve), MILLISECONDS));
}
