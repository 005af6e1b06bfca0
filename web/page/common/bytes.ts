// Bytes as text, and packed.

import type { Base64 } from "./protocol";

export type Bytes = Uint8Array<ArrayBuffer>;

/** A function can't take many more arguments than this. */
const CHUNK = 0x8000;

export function toBase64(bytes: Bytes): Base64 {
  let text = "";
  for (let at = 0; at < bytes.length; at += CHUNK) text += String.fromCharCode(...bytes.subarray(at, at + CHUNK));
  return btoa(text);
}

export function fromBase64(base64: Base64): Bytes {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export function toUtf8(text: string): Bytes {
  return new TextEncoder().encode(text);
}

export function fromUtf8(bytes: Bytes): string {
  return new TextDecoder().decode(bytes);
}

export function gzip(bytes: Bytes): Promise<Bytes> {
  return collect(new Blob([bytes]).stream().pipeThrough(new CompressionStream("gzip")));
}

/** Throws a `RangeError` as soon as there are more than `most` bytes. */
export function gunzip(bytes: Bytes, most = Infinity): Promise<Bytes> {
  // A decompressor unpacks each piece whole, so small pieces keep the limit close.
  const size = most === Infinity ? bytes.length : 1024;
  let [read, written] = [0, 0];
  const pieces = new ReadableStream<Bytes>({
    pull(stream): void {
      if (read < bytes.length) stream.enqueue(bytes.subarray(read, (read += size)));
      else stream.close();
    },
  });
  const limit = new TransformStream<Bytes, Bytes>({
    transform(piece, stream): void {
      if ((written += piece.length) > most) throw new RangeError("too many bytes");
      stream.enqueue(piece);
    },
  });
  return collect(pieces.pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit));
}

async function collect(stream: ReadableStream<Bytes>): Promise<Bytes> {
  const [reader, pieces] = [stream.getReader(), [] as Bytes[]];
  for (let next = await reader.read(); !next.done; next = await reader.read()) pieces.push(next.value);
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}
