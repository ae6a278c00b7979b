package dev.odradek.record;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** RFC 1952. The JDK's gzip streams would set up zlib anew for each batch, so the framing is done here. */
@SuppressWarnings("ByteBufferBackingArray") // A codec's input begins at the start of its array.
final class GzipCodec implements Codec {
    private static final byte[] HEADER = {0x1f, (byte) 0x8b, Deflater.DEFLATED, 0, 0, 0, 0, 0, 0, (byte) 0xff};
    private static final int SIGNATURE_BYTES = 3;
    private static final int HAS_HEADER_CRC = 0x02;
    private static final int HAS_EXTRA = 0x04;
    private static final int HAS_NAME = 0x08;
    private static final int HAS_COMMENT = 0x10;
    private static final int STEP_BYTES = 4096;

    private final Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
    private final Inflater inflater = new Inflater(true);

    @Override
    public void compress(ByteBuffer in, ByteSink out) {
        out.put(HEADER);
        deflater.setInput(in);
        deflater.finish();
        while (!deflater.finished()) {
            out.reserve(STEP_BYTES);
            out.advance(deflater.deflate(out.array(), out.size(), out.room()));
        }
        deflater.reset();
        out.putInt(Integer.reverseBytes(crc(in.array(), 0, in.limit())));
        out.putInt(Integer.reverseBytes(in.limit()));
    }

    @Override
    public void decompress(ByteBuffer in, ByteSink out) throws IOException {
        in.order(ByteOrder.LITTLE_ENDIAN);
        do {
            int start = out.size();
            skipHeader(in);
            inflate(in, out);
            if (in.getInt() != crc(out.array(), start, out.size()) || in.getInt() != out.size() - start) {
                throw new IOException("the trailer does not match the data");
            }
        } while (in.hasRemaining());
    }

    private void inflate(ByteBuffer in, ByteSink out) throws IOException {
        out.reserveUpTo(STEP_BYTES);
        inflater.setInput(in);
        try {
            while (true) {
                out.advance(inflater.inflate(out.array(), out.size(), out.room()));
                if (inflater.finished()) {
                    return;
                }
                if (out.room() > 0) {
                    throw new IOException("the data ends early");
                }
                out.grow();
            }
        } catch (DataFormatException e) {
            throw new IOException(e.getMessage(), e);
        } finally {
            inflater.reset();
        }
    }

    private static void skipHeader(ByteBuffer in) throws IOException {
        int start = in.position();
        for (int i = 0; i < SIGNATURE_BYTES; i++) {
            if (in.get() != HEADER[i]) {
                throw new IOException("the signature is missing");
            }
        }
        int flags = in.get();
        in.position(start + HEADER.length);
        if ((flags & HAS_EXTRA) != 0) {
            int length = Short.toUnsignedInt(in.getShort());
            in.position(in.position() + length);
        }
        for (int texts = Integer.bitCount(flags & (HAS_NAME | HAS_COMMENT)); texts > 0; ) {
            if (in.get() == 0) {
                texts--;
            }
        }
        if ((flags & HAS_HEADER_CRC) != 0 && (short) crc(in.array(), start, in.position()) != in.getShort()) {
            throw new IOException("the header does not match its checksum");
        }
    }

    private static int crc(byte[] bytes, int from, int to) {
        CRC32 crc = new CRC32();
        crc.update(bytes, from, to - from);
        return (int) crc.getValue();
    }
}
