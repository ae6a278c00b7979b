package dev.odradek.server.network;

import dev.odradek.network.FrameDecoder;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.server.network.MemoryPool.Claim;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The requests that a connection has sent and that have not started, and the memory of all its requests. It decides
 * whether the socket is read, and how far. It belongs to the event loop.
 */
final class Backlog {
    /** With this many frames waiting, or one that is not small, the socket is no longer read. */
    private static final int MAX_FRAMES = 8;
    /** Nor while its produces hold this much on their way to a disk. */
    private static final int MAX_HELD_BYTES = 4 << 20;
    /** A frame claims room only after this much of it has come, so a bare announcement keeps nobody waiting. */
    private static final int UNCLAIMED_BYTES = 1 << 10;

    private static final int SHORT_READ_BYTES = 2 << 10;
    /** About what the objects around a frame take on the heap. */
    private static final int FRAME_OVERHEAD_BYTES = 128;

    /** What a backlog needs of its connection. */
    interface Owner {
        /** Whether a request that came now would start. If not, it gets no room to sit in. */
        boolean couldStart(int apiKey);

        MemoryPool poolFor(int apiKey, int sizeBytes);

        /** Any thread may call this. */
        void scheduleProgress();

        void abort(Throwable cause);
    }

    private final Channel channel;
    private final FrameDecoder decoder;
    private final RequestMemory memory;
    private final Owner owner;
    private final StallWatch stalls;
    private final Deque<Frame> frames = new ArrayDeque<>();
    private long waitingBytes;
    private long waitingSinceNs;
    /** For the unfinished frame. */
    private @Nullable Claim claim;

    private @Nullable Read latestRead;
    /** Of whole frames, waiting or started, with a claim and without. */
    private long claimedBytes;

    private long readAheadBytes;
    private long reportedBytes;

    /** A buffer that frames lie in. Each of them keeps all of it. */
    private static final class Read {
        final ByteBuf buffer;
        final int capacity;
        int frames;

        Read(ByteBuf buffer) {
            this.buffer = buffer;
            this.capacity = buffer.capacity();
        }
    }

    /** A whole request. Its holder ends up calling {@link #release}. */
    final class Frame {
        final ByteBuf bytes;
        final int sizeBytes;
        final int apiKey;

        private @Nullable Claim room;
        private @Nullable Read read;
        private boolean hasBytes = true;

        private Frame(ByteBuf bytes) {
            this.bytes = bytes;
            this.sizeBytes = bytes.readableBytes();
            this.apiKey = apiKeyOf(bytes);
        }

        boolean isProduce() {
            return apiKey == ApiKey.PRODUCE.id();
        }

        /** Keeps its claim, which then stands for the decoded request. */
        void releaseBytes() {
            if (hasBytes) {
                hasBytes = false;
                bytes.release();
            }
            if (read != null) {
                readAheadBytes -= FRAME_OVERHEAD_BYTES + (--read.frames == 0 ? read.capacity : 0);
                read = null;
            }
        }

        /** Releasing twice does no harm. */
        void release() {
            releaseBytes();
            if (room != null) {
                claimedBytes -= room.bytes;
                room.release();
                room = null;
            }
        }
    }

    Backlog(Channel channel, FrameDecoder decoder, RequestMemory memory, Owner owner) {
        this.channel = channel;
        this.decoder = decoder;
        this.memory = memory;
        this.owner = owner;
        this.stalls = new StallWatch(
                channel.eventLoop(),
                decoder,
                this::idleRoom,
                () -> owner.abort(new IOException("it stalled in a request while others waited for its memory")));
    }

    private static int apiKeyOf(ByteBuf frame) {
        return frame.readableBytes() < Short.BYTES ? -1 : frame.getShort(frame.readerIndex());
    }

    void add(ByteBuf bytes, long nowNs) {
        if (frames.isEmpty()) {
            waitingSinceNs = nowNs;
        }
        Frame frame = new Frame(bytes);
        if (claim != null && claim.isGranted()) {
            frame.room = claim;
            claimedBytes += claim.bytes;
            claim = null;
            stalls.onWhole();
        } else {
            dropClaim();
            frame.read = readOf(bytes);
        }
        frames.add(frame);
        waitingBytes += frame.sizeBytes;
    }

    @SuppressWarnings("ReferenceEquality") // Buffers are equal if their bytes are.
    private Read readOf(ByteBuf frame) {
        ByteBuf whole = frame;
        while (whole.unwrap() != null) {
            whole = whole.unwrap();
        }
        Read read = latestRead;
        if (read == null || read.frames == 0 || read.buffer != whole) {
            read = new Read(whole);
            latestRead = read;
            readAheadBytes += read.capacity;
        }
        read.frames++;
        readAheadBytes += FRAME_OVERHEAD_BYTES;
        return read;
    }

    @Nullable
    Frame peek() {
        return frames.peek();
    }

    /** When the first of these frames came. Reading stops soon after, so the others came with it or waited in the socket. */
    long waitingSinceNs() {
        return waitingSinceNs;
    }

    Frame remove() {
        Frame frame = frames.remove();
        waitingBytes -= frame.sizeBytes;
        return frame;
    }

    void clear() {
        while (!frames.isEmpty()) {
            remove().release();
        }
    }

    /** The most that the next read may bring. */
    int readCapBytes() {
        if (!memory.isTight()) {
            return Integer.MAX_VALUE;
        }
        ByteBuf unfinished = decoder.unfinished();
        return unfinished != null && isGranted()
                ? Math.max(SHORT_READ_BYTES, unfinished.maxWritableBytes())
                : SHORT_READ_BYTES;
    }

    /** Starts or stops reading. Call it after anything that may have changed the answer. */
    void regulate(boolean paused) {
        ByteBuf unfinished = channel.isActive() ? decoder.unfinished() : null;
        boolean needsRoom = unfinished != null
                && unfinished.maxCapacity() > RequestMemory.TINY_BYTES
                && unfinished.readableBytes() >= UNCLAIMED_BYTES;
        if (unfinished == null) {
            dropClaim();
        } else if (needsRoom && claim == null && hasRoom() && owner.couldStart(apiKeyOf(unfinished))) {
            int sizeBytes = unfinished.maxCapacity();
            claim = owner.poolFor(apiKeyOf(unfinished), sizeBytes).claim(sizeBytes, owner::scheduleProgress);
            stalls.onClaim();
        }
        // Asked once, since another thread may grant it at any time.
        Claim granted = isGranted() ? claim : null;
        long reportedBefore = reportedBytes;
        report(readAheadBytes + (unfinished == null || granted != null ? 0 : unfinished.capacity()));
        if (!channel.isActive()) {
            return;
        }
        boolean reads = granted != null || (!needsRoom && !paused && hasRoom());
        if (!channel.config().isAutoRead() && reportedBytes > reportedBefore && overruns()) {
            owner.abort(new IOException("it left more requests behind than there is memory for"));
        } else if (reads != channel.config().isAutoRead()) {
            channel.config().setAutoRead(reads);
        }
        if (granted != null) {
            stalls.onGranted(granted);
        }
    }

    private boolean hasRoom() {
        return frames.size() < MAX_FRAMES
                && waitingBytes < RequestMemory.SMALL_BYTES
                && claimedBytes + readAheadBytes < MAX_HELD_BYTES
                && (readAheadBytes == 0 || !memory.isTight());
    }

    private boolean overruns() {
        return reportedBytes > MAX_HELD_BYTES / 2 && memory.isOverrun();
    }

    private boolean isGranted() {
        return claim != null && claim.isGranted();
    }

    private void dropClaim() {
        if (claim != null) {
            claim.release();
            claim = null;
        }
    }

    /** A request that is done with in the read that brought it is never reported, which spares a contended write. */
    private void report(long bytes) {
        if (bytes != reportedBytes) {
            memory.addReadAhead(bytes - reportedBytes);
            reportedBytes = bytes;
        }
    }

    /** The room of a request that has not started, be it unfinished or held back. */
    private @Nullable Claim idleRoom() {
        if (!channel.isActive()) {
            return null;
        }
        return isGranted()
                ? claim
                : frames.stream()
                        .map(frame -> frame.room)
                        .filter(room -> room != null)
                        .findFirst()
                        .orElse(null);
    }
}
