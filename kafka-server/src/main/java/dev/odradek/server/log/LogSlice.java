package dev.odradek.server.log;

import dev.odradek.network.Transport;
import dev.odradek.protocol.Records;
import dev.odradek.protocol.WireWriter;
import dev.odradek.server.network.ReadableRegion;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.DefaultFileRegion;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Whole batches in a segment file, which stays readable until {@link #release}, whatever retention does. If the log is
 * truncated into the slice, reading or sending it fails. Used by one thread at a time.
 */
public final class LogSlice implements Records {
    public static final LogSlice EMPTY = new LogSlice(null, null, 0, 0, Long.MAX_VALUE);

    /** Of larger slices, too few fit into one response to use up the descriptors. */
    private static final int MAX_MEMORY_BYTES = 64 << 10;

    private final @Nullable FileChannel channel;
    private final int position;
    private final int size;
    private final long nextOffset;
    private @Nullable SegmentFile pinned;
    private @Nullable ByteBuf inMemory;
    private @Nullable Executor coldReader;

    /** Takes over a pin. */
    LogSlice(@Nullable SegmentFile pinned, @Nullable FileChannel channel, int position, int size, long nextOffset) {
        this.nextOffset = nextOffset;
        this.pinned = pinned;
        this.channel = channel;
        this.position = position;
        this.size = size;
    }

    @Override
    public int sizeInBytes() {
        return size;
    }

    /** No batch after the slice begins below this. It means nothing for an empty one. */
    public long nextOffset() {
        return nextOffset;
    }

    /** Whether its segment has left the log, which may then have forgotten the aborts that concern these batches. */
    public boolean isOutdated() {
        return pinned != null && pinned.isRetired();
    }

    /** The caller releases the copy. */
    public ByteBuf copy(ByteBufAllocator allocator) {
        ByteBuf copy = allocator.directBuffer(size);
        try {
            copyTo(copy);
            return copy;
        } catch (RuntimeException e) {
            copy.release();
            throw e;
        }
    }

    /** Says that the batches may have left the page cache, and where a connection that must read them can wait. */
    public LogSlice readOn(Executor workers) {
        if (size > 0) {
            coldReader = workers;
        }
        return this;
    }

    /** Lets the file be closed before the slice is released. */
    public void moveToMemoryIfSmall() {
        if (pinned != null && size <= MAX_MEMORY_BYTES) {
            ByteBuf copy = copy(Transport.BUFFERS);
            release();
            inMemory = copy;
        }
    }

    @Override
    public void writeTo(WireWriter out) {
        if (size == 0 || inMemory != null || out.prefersCopy(size)) {
            copyTo(out.buffer());
        } else {
            out.attach(
                    new Region(
                            Objects.requireNonNull(pinned),
                            Objects.requireNonNull(channel),
                            position,
                            size,
                            coldReader),
                    size);
        }
    }

    /** Releasing twice does no harm. */
    public void release() {
        if (pinned != null) {
            pinned.unpin();
            pinned = null;
        }
        if (inMemory != null) {
            inMemory.release();
            inMemory = null;
        }
    }

    private void copyTo(ByteBuf out) {
        if (inMemory != null) {
            out.writeBytes(inMemory, 0, size);
            return;
        }
        readFully(channel, position, size, out);
    }

    private static void readFully(@Nullable FileChannel channel, long position, int size, ByteBuf out) {
        try {
            for (int done = 0; done < size; ) {
                int read = out.writeBytes(channel, position + done, size - done);
                if (read < 0) {
                    throw new EOFException("The log was truncated during a read");
                }
                done += read;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Netty uses sendfile only for this class and its subclasses. The original would close the shared channel. */
    private static final class Region extends DefaultFileRegion implements ReadableRegion {
        private final SegmentFile file;
        private final FileChannel channel;
        private final @Nullable Executor coldReader;

        Region(SegmentFile file, FileChannel channel, int position, int size, @Nullable Executor coldReader) {
            super(channel, position, size);
            this.file = file;
            this.channel = channel;
            this.coldReader = coldReader;
            file.pinAgain();
        }

        @Override
        public @Nullable Executor coldReader() {
            return coldReader;
        }

        @Override
        public void read(long offset, int length, ByteBuf out) {
            readFully(channel, position() + offset, length, out);
        }

        @Override
        protected void deallocate() {
            file.unpin();
        }
    }
}
