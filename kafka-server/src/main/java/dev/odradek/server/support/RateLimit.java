package dev.odradek.server.support;

/**
 * A token bucket that may go into debt: work is done first, and then waited for. Unused time earns credit up to a
 * bound. It is off until a rate is set. Thread-safe.
 */
public final class RateLimit {
    private static final double NS_PER_SECOND = 1e9;

    private final double maxCreditSeconds;
    private volatile double perSecond = Double.POSITIVE_INFINITY;
    private double balance;
    private long settledNs;
    private boolean started;

    /** It starts with this credit or with a second's, whichever is less. */
    public RateLimit(long maxCreditMs) {
        this.maxCreditSeconds = (double) maxCreditMs / 1000;
    }

    /** An infinite rate turns the limit off and forgives its debt. Otherwise a debt is paid off at the new rate. */
    public synchronized void setRate(double perSecond) {
        this.perSecond = perSecond;
        started &= isOn();
    }

    public double rate() {
        return perSecond;
    }

    public boolean isOn() {
        return perSecond != Double.POSITIVE_INFINITY;
    }

    /** Spends {@code amount}, or refunds a negative one, and returns how long it takes until nothing is owed. */
    public synchronized long record(double amount, long nowNs) {
        if (!isOn()) {
            return 0;
        }
        if (!started) {
            started = true;
            balance = perSecond * Math.min(1, maxCreditSeconds);
            settledNs = nowNs;
        } else if (nowNs - settledNs > 0) {
            // Threads read the clock before they take the lock, so the time may be a little behind.
            balance += perSecond * (double) (nowNs - settledNs) / NS_PER_SECOND;
            settledNs = nowNs;
        }
        balance = Math.min(balance, perSecond * maxCreditSeconds) - amount;
        return balance >= 0 ? 0 : (long) Math.ceil(-balance / perSecond * NS_PER_SECOND);
    }

    public long delayNs(long nowNs) {
        return record(0, nowNs);
    }
}
