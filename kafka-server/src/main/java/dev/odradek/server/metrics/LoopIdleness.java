package dev.odradek.server.metrics;

import io.netty.channel.IoHandle;
import io.netty.channel.IoHandler;
import io.netty.channel.IoHandlerContext;
import io.netty.channel.IoRegistration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Adds up the time that one event loop waits for something to do. A loop that stands in a slow disk write is busy,
 * which its CPU time would not show. It reads the clock twice for each wait, however many requests end it.
 */
final class LoopIdleness implements IoHandler {
    private static final long WAITING = 1;

    private final IoHandler sockets;
    private final long originNs = System.nanoTime();

    /** One word, so that a reader needs no lock: the flag, and above it the idle time less the start of an open wait. */
    private final AtomicLong state = new AtomicLong();

    private final Pass pass = new Pass();

    LoopIdleness(IoHandler sockets) {
        this.sockets = sockets;
    }

    long idleNs() {
        long current = state.get();
        return (current >> 1) + ((current & WAITING) == 0 ? 0 : nowNs());
    }

    @Override
    public int run(IoHandlerContext context) {
        if (!context.canBlock()) {
            return sockets.run(context);
        }
        pass.loop = context;
        state.setRelease((state.getPlain() - (nowNs() << 1)) | WAITING);
        try {
            return sockets.run(pass);
        } finally {
            endWait();
        }
    }

    private void endWait() {
        long current = state.getPlain();
        if ((current & WAITING) != 0) {
            state.setRelease(current - WAITING + (nowNs() << 1));
        }
    }

    private long nowNs() {
        return System.nanoTime() - originNs;
    }

    @Override
    public void initialize() {
        sockets.initialize();
    }

    @Override
    public void prepareToDestroy() {
        sockets.prepareToDestroy();
    }

    @Override
    public void destroy() {
        sockets.destroy();
    }

    @Override
    public IoRegistration register(IoHandle handle) throws Exception {
        return sockets.register(handle);
    }

    @Override
    public void wakeup() {
        sockets.wakeup();
    }

    @Override
    public boolean isCompatible(Class<? extends IoHandle> type) {
        return sockets.isCompatible(type);
    }

    private final class Pass implements IoHandlerContext {
        @SuppressWarnings("NullAway.Init")
        IoHandlerContext loop;

        /** Netty asks this between its wait and its work on the sockets that are ready. */
        @Override
        public boolean shouldReportActiveIoTime() {
            endWait();
            return false;
        }

        @Override
        public boolean canBlock() {
            return loop.canBlock();
        }

        @Override
        public long delayNanos(long nowNs) {
            return loop.delayNanos(nowNs);
        }

        @Override
        public long deadlineNanos() {
            return loop.deadlineNanos();
        }
    }
}
