package dev.odradek.server.network;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.odradek.network.FrameDecoder;
import dev.odradek.server.network.MemoryPool.Claim;
import io.netty.buffer.ByteBuf;
import io.netty.channel.EventLoop;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds out that a connection sits in room for which others wait. It belongs to the event loop.
 *
 * <p>A request may stand behind thousands that have stalled, and they get their room one poolful at a time. So one that
 * has waited behind a stall, long enough to put its bytes into its socket, is <i>hurried</i>: it is given only the time
 * to read them out. That also closes a very slow sender, which is why mere overload hurries nobody.
 */
final class StallWatch {
    /** A request must bring a part of its bytes in each such period. */
    private static final long PERIOD_MS = 2000;

    private static final long BRIEF_PERIOD_MS = 100;
    private static final int MAX_PERIODS = 30;
    /** Less than this does not fill a socket of any usual size. */
    private static final int SURELY_BUFFERED_BYTES = RequestMemory.SMALL_BYTES / 2;

    private final EventLoop loop;
    private final FrameDecoder decoder;
    private final Supplier<@Nullable Claim> idleRoom;
    private final Runnable onStall;
    private long claimedNs;
    private boolean watching;
    private boolean hurried;

    /** {@code idleRoom} gives the room of a request that has not started, if there is one. */
    StallWatch(EventLoop loop, FrameDecoder decoder, Supplier<@Nullable Claim> idleRoom, Runnable onStall) {
        this.loop = loop;
        this.decoder = decoder;
        this.idleRoom = idleRoom;
        this.onStall = onStall;
    }

    void onClaim() {
        claimedNs = loop.ticker().nanoTime();
    }

    /** Calling it again for the same claim does no harm. */
    void onGranted(Claim room) {
        if (!watching) {
            long waitedNs = loop.ticker().nanoTime() - claimedNs;
            hurried = waitedNs >= MILLISECONDS.toNanos(PERIOD_MS) && room.waitedBehindAStall();
            watch(room);
        }
    }

    void onWhole() {
        hurried = false;
    }

    private void watch(Claim room) {
        watching = true;
        boolean brief = hurried && socketHadRoomForMore(room);
        int expectedBytes = brief ? Math.min(room.bytes, RequestMemory.SMALL_BYTES) : room.bytes;
        long dueBytes = decoder.bytesRead() + expectedBytes / MAX_PERIODS;
        loop.schedule(() -> check(room, dueBytes, brief), brief ? BRIEF_PERIOD_MS : PERIOD_MS, MILLISECONDS);
    }

    /** If not, its next bytes may be a round trip away, and it must not be hurried. */
    private boolean socketHadRoomForMore(Claim room) {
        ByteBuf unfinished = decoder.unfinished();
        return unfinished != null
                && (room.bytes <= RequestMemory.SMALL_BYTES || unfinished.readableBytes() < SURELY_BUFFERED_BYTES);
    }

    private void check(Claim watched, long dueBytes, boolean brief) {
        watching = false;
        Claim room = idleRoom.get();
        if (room == null) {
            return;
        }
        boolean inTheWay = room.equals(watched) && room.keepsOthersWaiting();
        hurried &= brief && inTheWay;
        if (inTheWay && decoder.bytesRead() < dueBytes && (hurried || !brief)) {
            room.reportStall();
            onStall.run();
        } else {
            watch(room);
        }
    }
}
