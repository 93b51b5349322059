// Loaded into a server under test, so that the benchmark can ask about its memory.
let peak = 0;
setInterval(() => {
  peak = Math.max(peak, process.memoryUsage.rss());
}, 50).unref();

process.on("message", () => {
  const rss = Math.max(peak, process.memoryUsage.rss());
  globalThis.gc();
  process.send({ peakMb: rss / 1e6, heapMb: process.memoryUsage().heapUsed / 1e6 });
});
process.on("disconnect", () => process.exit());
// The server must still end when it is told to stop.
process.channel.unref();
