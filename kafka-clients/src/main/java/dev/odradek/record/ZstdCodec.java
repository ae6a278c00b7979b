package dev.odradek.record;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;

/** Zstandard in one call a batch. Unlike a stream, that needs no window of a size that the sender chooses. */
@SuppressWarnings("ByteBufferBackingArray") // A codec's input begins at the start of its array.
final class ZstdCodec implements Codec {
    /** Frees the native contexts of threads that have ended. */
    private static final Cleaner CLEANER = Cleaner.create();

    private static final int USUAL_RATIO = 8;

    private final ZstdCompressCtx compressor = new ZstdCompressCtx();
    private final ZstdDecompressCtx decompressor = new ZstdDecompressCtx();

    ZstdCodec() {
        CLEANER.register(this, compressor::close);
        CLEANER.register(this, decompressor::close);
    }

    @Override
    public void compress(ByteBuffer in, ByteSink out) {
        out.reserve(Zstd.compressBound(in.limit()));
        out.advance(compressor.compressByteArray(out.array(), out.size(), out.room(), in.array(), 0, in.limit()));
    }

    /** Streaming producers do not state the size, so it is guessed, and raised until the records fit. */
    @Override
    public void decompress(ByteBuffer in, ByteSink out) {
        out.reserveUpTo(Math.min((long) USUAL_RATIO * in.limit(), ByteSink.KEPT_BYTES));
        while (true) {
            try {
                out.advance(decompressor.decompressByteArray(
                        out.array(), out.size(), out.room(), in.array(), 0, in.limit()));
                return;
            } catch (ZstdException e) {
                if (Math.abs(e.getErrorCode()) != Zstd.errDstSizeTooSmall()) {
                    throw e;
                }
                out.grow();
            }
        }
    }
}
