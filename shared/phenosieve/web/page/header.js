// Reads a VCF's sample names in the browser, so that the proband can be chosen before anything is sent.
const HEAD_BYTES = 8 * 2 ** 20;

/** Null when the file is not a VCF or BCF. */
export async function vcfSamples(file) {
  let text = "";
  try {
    for await (const piece of pieces(file.slice(0, HEAD_BYTES))) {
      text += piece;
      if (!text.includes("##fileformat=VCF") && !text.includes("#CHROM")) return null;
      const columns = text.match(/^#CHROM([^\r\n]*)[\r\n]/m);
      if (columns) return columns[1].split("\t").slice(9).filter(Boolean);
      if (text.length > HEAD_BYTES) break;
    }
  } catch {
    // The engine says what is wrong with a damaged file.
  }
  return text ? [] : null;
}

async function* pieces(head) {
  const decoder = new TextDecoder();
  for (const stream of streams(head, new DataView(await head.arrayBuffer()))) {
    const reader = stream.getReader();
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      yield decoder.decode(read.value, { stream: true });
    }
  }
}

/** A browser inflates only one gzip member at a time, and BGZF has many. */
function* streams(head, bytes) {
  const inflated = (blob) => blob.stream().pipeThrough(new DecompressionStream("gzip"));
  if (bytes.getUint16(0) !== 0x1f8b) return yield head.stream();
  const isBgzf = bytes.getUint8(3) === 4 && bytes.getUint16(12) === 0x4243;
  if (!isBgzf) return yield inflated(head);
  for (let start = 0, stop; start < bytes.byteLength; start = stop) {
    stop = start + bytes.getUint16(start + 16, true) + 1;
    yield inflated(head.slice(start, stop));
  }
}
