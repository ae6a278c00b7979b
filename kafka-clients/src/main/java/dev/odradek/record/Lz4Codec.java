package dev.odradek.record;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import net.jpountz.xxhash.XXHash32;
import net.jpountz.xxhash.XXHashFactory;

/** One LZ4 frame of independent blocks, which is all that Kafka's Java consumer can read. */
@SuppressWarnings("ByteBufferBackingArray") // A codec's input begins at the start of its array.
final class Lz4Codec implements Codec {
    private static final int SIGNATURE = 0x184D2204;

    /** The signature; version 1 with independent blocks; blocks of 64 KiB; the checksum of those two bytes. */
    private static final byte[] HEADER = {0x04, 0x22, 0x4D, 0x18, 0x60, 0x40, (byte) 0x82};

    private static final int BLOCK_BYTES = 64 * 1024;
    private static final int VERSION_1_INDEPENDENT = 0x60;
    private static final int HAS_BLOCK_CHECKSUMS = 0x10;
    private static final int HAS_CONTENT_SIZE = 0x08;
    private static final int HAS_CONTENT_CHECKSUM = 0x04;
    private static final int OPTIONS = HAS_BLOCK_CHECKSUMS | HAS_CONTENT_SIZE | HAS_CONTENT_CHECKSUM;
    private static final int STORED_PLAIN = 0x80000000;

    private final LZ4Compressor compressor = LZ4Factory.fastestInstance().fastCompressor();
    private final LZ4SafeDecompressor decompressor =
            LZ4Factory.fastestInstance().safeDecompressor();
    private final XXHash32 hash = XXHashFactory.fastestInstance().hash32();

    @Override
    public void compress(ByteBuffer in, ByteSink out) {
        out.put(HEADER);
        for (int at = 0; at < in.limit(); at += BLOCK_BYTES) {
            int length = Math.min(BLOCK_BYTES, in.limit() - at);
            out.reserve((long) Integer.BYTES + compressor.maxCompressedLength(length));
            int written = compressor.compress(in.array(), at, length, out.array(), out.size() + Integer.BYTES);
            if (written < length) {
                out.putInt(Integer.reverseBytes(written));
                out.advance(written);
            } else {
                out.putInt(Integer.reverseBytes(length | STORED_PLAIN));
                out.put(in.slice(at, length));
            }
        }
        out.putInt(0);
    }

    @Override
    public void decompress(ByteBuffer in, ByteSink out) throws IOException {
        in.order(ByteOrder.LITTLE_ENDIAN);
        require(in.getInt() == SIGNATURE, "the signature is missing");
        int flags = in.get() & 0xff;
        require((flags & ~OPTIONS) == VERSION_1_INDEPENDENT, "only version 1 with independent blocks is supported");
        int sizeCode = in.get() & 0xff;
        require((sizeCode & 0xcf) == 0x40, "the block size is unknown");
        int maxBlockBytes = 1 << (8 + 2 * (sizeCode >> 4));
        if ((flags & HAS_CONTENT_SIZE) != 0) {
            in.position(in.position() + Long.BYTES);
        }
        int headerHash = hash.hash(in.array(), Integer.BYTES, in.position() - Integer.BYTES, 0);
        require(in.get() == (byte) (headerHash >> 8), "the header does not match its checksum");

        for (int header = in.getInt(); header != 0; header = in.getInt()) {
            int at = in.position();
            int length = header & ~STORED_PLAIN;
            require(length <= Math.min(maxBlockBytes, in.remaining()), "a block is longer than its frame allows");
            if ((header & STORED_PLAIN) != 0) {
                out.put(in.slice(at, length));
            } else {
                decompressBlock(in, length, maxBlockBytes, out);
            }
            in.position(at + length);
            if ((flags & HAS_BLOCK_CHECKSUMS) != 0) {
                require(in.getInt() == hash.hash(in.array(), at, length, 0), "a block does not match its checksum");
            }
        }
        if ((flags & HAS_CONTENT_CHECKSUM) != 0) {
            require(in.getInt() == hash.hash(out.array(), 0, out.size(), 0), "the data does not match its checksum");
        }
        require(!in.hasRemaining(), "bytes follow the frame");
    }

    private void decompressBlock(ByteBuffer in, int length, int maxBlockBytes, ByteSink out) {
        out.reserveUpTo(maxBlockBytes);
        int room = Math.min(maxBlockBytes, out.room());
        try {
            out.advance(decompressor.decompress(in.array(), in.position(), length, out.array(), out.size(), room));
        } catch (LZ4Exception e) {
            // The library reports a lack of room as corruption. This refuses if room was the trouble.
            out.reserve(maxBlockBytes);
            throw e;
        }
    }

    private static void require(boolean condition, String problem) throws IOException {
        if (!condition) {
            throw new IOException(problem);
        }
    }
}
