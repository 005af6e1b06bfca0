// The loudspeaker. Each frame's samples are queued to follow the last frame's.

/** How far ahead sound starts, in seconds, so that a late frame leaves no gap. */
const LEAD = 0.06;
/** Sound that would have to wait longer than this is dropped. */
const LONGEST_LAG = 0.25;

export class Speaker {
  isOn = true;
  private context?: AudioContext;
  private queuedUntil = 0;

  constructor() {
    // A browser keeps a page silent until the user has touched it.
    for (const gesture of ["pointerup", "keydown"]) {
      addEventListener(gesture, () => void this.context?.resume(), { capture: true });
    }
  }

  play(samples: Float32Array<ArrayBuffer>, rate: number): void {
    if (!this.isOn || samples.every((sample) => sample === 0)) return;
    const context = (this.context ??= new AudioContext({ sampleRate: rate }));
    if (context.state !== "running" && !navigator.userActivation.hasBeenActive) return;
    if (this.queuedUntil > context.currentTime + LONGEST_LAG) return;
    if (this.queuedUntil <= context.currentTime) {
      this.queuedUntil = Math.ceil((context.currentTime + LEAD) * rate) / rate;
    }
    const buffer = context.createBuffer(1, samples.length, rate);
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.queuedUntil);
    this.queuedUntil += buffer.duration;
  }
}
