package dev.odradek.server.fetch;

import dev.odradek.server.support.Pace;
import java.util.List;

/** What one attempt at a response may carry for followers that the leader's throttle holds back. */
final class ThrottledShare {
    private final Pace throttle;
    private final long waitMs;
    private int roomBytes;

    ThrottledShare(Pace throttle) {
        this.throttle = throttle;
        this.waitMs = throttle.waitMs();
        this.roomBytes = waitMs > 0 ? 0 : throttle.portionBytes();
    }

    /** None are read once this is not positive. */
    int roomBytes() {
        return roomBytes;
    }

    void onRead(int bytes) {
        roomBytes -= bytes;
    }

    /** When to try again, or 0 if the throttle is not what keeps the response waiting. */
    long waitMs() {
        return waitMs;
    }

    /** Only what is sent is charged, since an attempt that waits lets go of what it read. */
    void chargeFor(List<PartitionRead> sent) {
        for (PartitionRead read : sent) {
            if (read.throttling() == PartitionRead.Throttling.PACED) {
                throttle.charge(read.sizeInBytes());
            } else if (read.throttling() == PartitionRead.Throttling.COUNTED) {
                throttle.chargeExempt(read.sizeInBytes());
            }
        }
    }
}
