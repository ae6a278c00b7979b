package dev.odradek.record;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.xerial.snappy.Snappy;

/** Reads one raw block, as librdkafka sends, or the xerial framing of Java clients; writes the latter. */
@SuppressWarnings("ByteBufferBackingArray") // A codec's input begins at the start of its array.
final class SnappyCodec implements Codec {
    /** A signature, then the version and the oldest compatible version, big-endian. */
    private static final byte[] HEADER = {(byte) 0x82, 'S', 'N', 'A', 'P', 'P', 'Y', 0, 0, 0, 0, 1, 0, 0, 0, 1};

    private static final int SIGNATURE_BYTES = 8;
    private static final int BLOCK_BYTES = 32 * 1024;

    @Override
    public void compress(ByteBuffer in, ByteSink out) throws IOException {
        out.put(HEADER);
        for (int at = 0; at < in.limit(); at += BLOCK_BYTES) {
            int length = Math.min(BLOCK_BYTES, in.limit() - at);
            out.reserve((long) Integer.BYTES + Snappy.maxCompressedLength(length));
            int written = Snappy.compress(in.array(), at, length, out.array(), out.size() + Integer.BYTES);
            out.putInt(written);
            out.advance(written);
        }
    }

    @Override
    public void decompress(ByteBuffer in, ByteSink out) throws IOException {
        if (!atHeader(in)) {
            decompressBlock(in, in.remaining(), out);
        }
        while (in.hasRemaining()) {
            if (atHeader(in)) {
                in.position(in.position() + HEADER.length);
            } else {
                decompressBlock(in, in.getInt(), out);
            }
        }
    }

    private static boolean atHeader(ByteBuffer in) {
        int at = in.position();
        return in.remaining() >= HEADER.length
                && Arrays.equals(in.array(), at, at + SIGNATURE_BYTES, HEADER, 0, SIGNATURE_BYTES);
    }

    /** The native code checks the bounds of neither array. */
    private static void decompressBlock(ByteBuffer in, int length, ByteSink out) throws IOException {
        if (length <= 0 || length > in.remaining()) {
            throw new IOException("a block claims " + length + " bytes where " + in.remaining() + " are left");
        }
        int at = in.position();
        out.reserve(Integer.toUnsignedLong(Snappy.uncompressedLength(in.array(), at, length)));
        out.advance(Snappy.uncompress(in.array(), at, length, out.array(), out.size()));
        in.position(at + length);
    }
}
