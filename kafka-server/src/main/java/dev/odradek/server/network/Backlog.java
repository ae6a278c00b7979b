package dev.odradek.server.network;

import dev.odradek.network.FrameDecoder;
import dev.odradek.server.network.RequestMemory.Verdict;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The requests that a connection has sent and that have not started, and the memory of all its requests. It decides
 * whether the socket is read. It belongs to the event loop.
 */
final class Backlog {
    /** With this many frames waiting, or one large one, the socket is no longer read. */
    private static final int MAX_FRAMES = 8;

    /** A connection that overdraws while others wait must bring a small request's worth of bytes in this time. */
    private static final long STALL_MS = 2000;

    private final Channel channel;
    private final FrameDecoder decoder;
    private final Consumer<Throwable> abort;
    private final Deque<ByteBuf> frames = new ArrayDeque<>();
    private RequestMemory.Account memory;
    private long waitingBytes;
    private long waitingSinceNs;

    /** Of the large frames that are whole, whether waiting or started. */
    private long largeBytes;

    private boolean holdsMemory;
    private boolean watchingForStall;

    Backlog(Channel channel, FrameDecoder decoder, RequestMemory.Account memory, Consumer<Throwable> abort) {
        this.channel = channel;
        this.decoder = decoder;
        this.memory = memory;
        this.abort = abort;
    }

    /** Closes the account in use. The next {@link #regulate} asks the new one for what is needed. */
    void drawOn(RequestMemory.Account account) {
        memory.shrinkTo(0);
        memory = account;
    }

    void add(ByteBuf frame, long nowNs) {
        if (frames.isEmpty()) {
            waitingSinceNs = nowNs;
        }
        frames.add(frame);
        waitingBytes += frame.readableBytes();
        largeBytes += counted(frame.readableBytes());
    }

    @Nullable
    ByteBuf peek() {
        return frames.peek();
    }

    /** When the first of these frames came. Reading stops soon after, so the others came with it or waited in the socket. */
    long waitingSinceNs() {
        return waitingSinceNs;
    }

    /** The caller ends up passing the frame to {@link #release}. */
    ByteBuf remove() {
        ByteBuf frame = frames.remove();
        waitingBytes -= frame.readableBytes();
        return frame;
    }

    void release(ByteBuf frame, int sizeBytes) {
        frame.release();
        if (counted(sizeBytes) > 0) {
            largeBytes -= sizeBytes;
            giveBack();
        }
    }

    void clear() {
        while (!frames.isEmpty()) {
            ByteBuf frame = remove();
            release(frame, frame.readableBytes());
        }
    }

    /** Starts or stops reading. Call it after anything that may have changed the answer. */
    void regulate(boolean paused) {
        if (!channel.isActive()) {
            giveBack();
            return;
        }
        boolean hasRoom = !paused && frames.size() < MAX_FRAMES && waitingBytes < RequestMemory.SMALL_BYTES;
        boolean reads = hasRoom && hasMemory();
        if (reads != channel.config().isAutoRead()) {
            channel.config().setAutoRead(reads);
        }
    }

    private boolean hasMemory() {
        if (counted(decoder.nextCapacityBytes()) == 0) {
            return true;
        }
        holdsMemory = true;
        Verdict verdict = memory.request(neededBytes());
        if (verdict == Verdict.OVERDRAWN && !watchingForStall) {
            watchForStall();
        }
        return verdict != Verdict.WAIT;
    }

    private void giveBack() {
        if (holdsMemory) {
            holdsMemory = neededBytes() > 0;
            memory.shrinkTo(neededBytes());
        }
    }

    private long neededBytes() {
        return largeBytes + (channel.isActive() ? counted(decoder.nextCapacityBytes()) : 0);
    }

    private void watchForStall() {
        watchingForStall = true;
        long bytesBefore = decoder.bytesRead();
        channel.eventLoop().schedule(() -> checkForStall(bytesBefore), STALL_MS, TimeUnit.MILLISECONDS);
    }

    private void checkForStall(long bytesBefore) {
        watchingForStall = false;
        if (!channel.isActive() || counted(decoder.nextCapacityBytes()) == 0) {
            return;
        }
        boolean stalled =
                channel.config().isAutoRead() && decoder.bytesRead() - bytesBefore < RequestMemory.SMALL_BYTES;
        if (stalled && memory.keepsOthersWaiting()) {
            abort.accept(new IOException("it stalled in a large request while others waited for its memory"));
        } else {
            watchForStall();
        }
    }

    private static int counted(int sizeBytes) {
        return sizeBytes > RequestMemory.SMALL_BYTES ? sizeBytes : 0;
    }
}
