// Plays the game's mix as a queue of short buffers. An AudioWorklet would need HTTPS, which a home network lacks.

const RATE = 48_000;
// The queue must outlast the gap between two frames, so it grows on a slow machine.
const LEAST_QUEUE_S = 0.05;
const MOST_QUEUE_S = 0.25;
const LEAST_BUFFER_FRAMES = 256;

/** @type {AudioContext | undefined} */
let context;
// The frame at which the next buffer starts. Whole frames at the context's own rate join without a click.
let nextFrame = 0;
let lastCallAt = 0;
let longestGap = 0;

/** Call it during a click or a key press. */
export function startAudio() {
  if (!("AudioContext" in globalThis)) return;
  context ??= new AudioContext({ sampleRate: RATE, latencyHint: "interactive" });
  if (context.state !== "running") context.resume().catch(() => {});
}

/** It gives `null` while nothing can be played. */
export function framesWanted() {
  if (context?.state !== "running") return null;
  const now = context.currentTime;
  longestGap = Math.min(MOST_QUEUE_S, Math.max(now - lastCallAt, longestGap * 0.98));
  lastCallAt = now;
  const queue = Math.min(MOST_QUEUE_S, Math.max(LEAST_QUEUE_S, 2 * longestGap));
  // After the queue has run dry, it starts again just ahead of what the device has already taken.
  if (nextFrame < now * RATE) nextFrame = Math.ceil((now + 0.01) * RATE);
  const wanted = Math.floor((now + queue) * RATE) - nextFrame;
  return wanted >= LEAST_BUFFER_FRAMES ? wanted : 0;
}

/** @param {Float32Array} samples Interleaved stereo. */
export function play(samples) {
  if (!context || samples.length === 0) return;
  const buffer = context.createBuffer(2, samples.length / 2, RATE);
  for (const side of [0, 1]) {
    const channel = buffer.getChannelData(side);
    for (let frame = 0; frame < channel.length; frame++) channel[frame] = samples[2 * frame + side];
  }
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start(nextFrame / RATE);
  nextFrame += buffer.length;
}
